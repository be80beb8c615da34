import type { Job } from '../../core/job.ts';
import { dataViewOf } from '../../core/scalars.ts';
import { getBlob } from '../../core/store.ts';
import { type Attribute, scaledRange } from '../../geometry/attribute.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { ENCODING, GPS_TIME, SCAN_ANGLE_RANK, STANDARD_EPOCH, timeEpochOf } from '../../geometry/cloud/las-metadata.ts';
import { heightUnitOf } from '../../geometry/coordinate-system.ts';
import type { Frame } from '../../geometry/frame.ts';
import { isSameSystem } from '../../geometry/same-system.ts';
import { registered } from '../georeference/registered.ts';
import type { OutputField } from '../io/pack-records.ts';
import { type ExtraField, encodeExtraBytesRecord, extraFields, isExtraBytesRecord } from './extra-bytes.ts';
import { AT, HEADER_BYTES, type LasGrid, type LasHeader, parseLasHeader, writeTextField } from './header.ts';
import { boundsOnGrid, lasGridOf } from './las-grid.ts';
import { hasWaveforms, needsExtendedFormat, planFields, pointFormatFor } from './plan-fields.ts';
import { FIRST_EXTENDED_FORMAT } from './point-formats.ts';
import { encodeProjectionRecord, isProjectionRecord, systemOfRecords, unitsOfGeoKeys } from './projection.ts';
import { coordinateField } from './read-las.ts';
import {
  isWaveformRecord,
  parseExtendedRecords,
  parseVariableRecords,
  recordOf,
  type VariableRecord,
} from './variable-records.ts';

export type Container = 'LAS' | 'LAZ' | 'COPC';

const WKT_RECORD = 2112;
const WEEK_SECONDS = 604_800;
const NO_BOUNDS: Bounds = { min: [0, 0, 0], max: [0, 0, 0] };

/** Everything about an export that is known before its points are written. */
export interface LasPlan {
  container: Container;
  /** With its version and encoding set, and what it says of the points and records still to be filled in. */
  header: Uint8Array;
  pointFormat: number;
  stride: number;
  outputs: OutputField[];
  grid: LasGrid;
  bounds: Bounds;
  timeRange: [number, number];
  records: Uint8Array[];
  /** These follow the points. */
  extendedRecords: Uint8Array[];
}

interface Source {
  block: Uint8Array;
  header: LasHeader;
  records: VariableRecord[];
  extendedRecords: VariableRecord[];
  extras: ExtraField[];
}

/** A cloud from a LAS file keeps its header and records, and its version and point format where they will do. */
export async function planLas(
  job: Job,
  given: CloudData,
  frame: Partial<Frame>,
  container: Container,
): Promise<LasPlan> {
  const source = await sourceOf(job, given);
  const isExtended = container === 'COPC' || takesExtendedFormat(given.attributes, source, frame);
  const hadWaves = source !== undefined && hasWaveforms(source.header.pointFormat);
  if (hadWaves && container !== 'LAS')
    job.warn(`${container} is written without waveforms, and their fields go in the extra bytes; LAS keeps them`);
  const pointFormat = pointFormatFor(given.attributes, isExtended, hadWaves && container === 'LAS');
  const all = source ? [...source.records, ...source.extendedRecords] : [];
  const projection = newProjection(job, all, given, frame, isExtended);
  // The newer point formats and well-known text both came with LAS 1.4, and COPC is that version alone.
  const needsNewHeader =
    container === 'COPC' || (!source?.header.isExtended && (isExtended || projection?.some(isWktRecord)));
  const { header, cloud } =
    source && !needsNewHeader ? { header: keptHeader(source, pointFormat), cloud: given } : asVersion14(given, source);
  const grid = lasGridOf(job, cloud, cloud.bounds ?? NO_BOUNDS);
  const { outputs, extras, stride } = planFields(job, cloud, pointFormat, source?.extras ?? []);

  const isKept = (record: VariableRecord): boolean =>
    !isExtraBytesRecord(record) &&
    !isIndexRecord(record) &&
    !(projection && (isProjectionRecord(record) || isWktRecord(record))) &&
    !(container !== 'LAS' && isWaveformRecord(record));
  const records = [...(projection ?? []), ...(source?.records.filter(isKept) ?? [])];
  const extendedRecords = source?.extendedRecords.filter(isKept) ?? [];
  const stated = [...records, ...extendedRecords].filter(isProjectionRecord);
  const setFlag = (flag: number, isSet: boolean): void => {
    header[AT.globalEncoding] = (header[AT.globalEncoding] & ~flag) | (isSet ? flag : 0);
  };
  if (header[AT.versionMinor] >= 4 && (projection || !source || isExtended))
    setFlag(ENCODING.wkt, stated.length > 0 ? stated.some(isWktRecord) : isExtended);
  if (!extendedRecords.some(isWaveformRecord)) setFlag(ENCODING.internalWaveforms, false);
  if (!hasWaveforms(pointFormat)) setFlag(ENCODING.externalWaveforms, false);

  const time = cloud.attributes.find(({ name }) => name === GPS_TIME);
  const timeRange = time ? scaledRange(time) : ([0, 0] as [number, number]);
  // Other formats do not say which kind their times are, but these cannot be seconds of a week.
  if (!source) setFlag(ENCODING.standardTime, timeRange[0] < 0 || timeRange[1] > 2 * WEEK_SECONDS);
  return {
    container,
    header,
    pointFormat,
    stride,
    outputs: [{ attribute: cloud.coordinates, field: coordinateField(grid) }, ...outputs],
    grid,
    bounds: boundsOnGrid(cloud.bounds ?? NO_BOUNDS, grid),
    timeRange,
    records: [...records.map(({ bytes }) => bytes), ...(extras.length > 0 ? [encodeExtraBytesRecord(extras)] : [])],
    extendedRecords: extendedRecords.map(({ bytes }) => bytes),
  };
}

async function sourceOf({ store }: Job, { las }: CloudData): Promise<Source | undefined> {
  if (!las) return undefined;
  const [head, tail] = [await getBlob(store, las.head, Uint8Array), await getBlob(store, las.tail, Uint8Array)];
  const header = parseLasHeader(head);
  const [records, extendedRecords] = [parseVariableRecords(head, header), parseExtendedRecords(tail, header)];
  const extras = extraFields([...records, ...extendedRecords], header.pointFormat, header.stride);
  return { block: head.slice(0, header.headerBytes), header, records, extendedRecords, extras };
}

function takesExtendedFormat(attributes: Attribute[], source: Source | undefined, { crs }: Partial<Frame>): boolean {
  if (needsExtendedFormat(attributes)) return true;
  if (source) return source.header.pointFormat >= FIRST_EXTENDED_FORMAT;
  // The newer formats are meant to have well-known text, which a code outside the registry does not give.
  return !attributes.some(({ name }) => name === SCAN_ANGLE_RANK) && !(crs && !registered(crs).wkt);
}

function keptHeader({ block, header }: Source, pointFormat: number): Uint8Array {
  // Colours came with LAS 1.2.
  if (pointFormat !== header.pointFormat) block[AT.versionMinor] = Math.max(2, block[AT.versionMinor]);
  return block;
}

/** A LAS 1.4 header with what the source's says of the survey, and the cloud with its times as that version counts them. */
function asVersion14(cloud: CloudData, source?: Source): { header: Uint8Array; cloud: CloudData } {
  const header = new Uint8Array(HEADER_BYTES);
  if (source) header.set(source.block.subarray(0, AT.headerBytes));
  writeTextField(header, 0, 4, 'LASF');
  header.set([1, 4], AT.versionMajor);
  dataViewOf(header).setUint16(AT.headerBytes, HEADER_BYTES, true);
  header[AT.globalEncoding] &= ~ENCODING.timeOffset;
  const lag = ((source && timeEpochOf(source.block)) ?? STANDARD_EPOCH) - STANDARD_EPOCH;
  const attributes = cloud.attributes.map((attribute) =>
    lag !== 0 && attribute.name === GPS_TIME ? { ...attribute, scaling: { scale: [1], offset: [lag] } } : attribute,
  );
  return { header, cloud: { ...cloud, attributes } };
}

/** The records that state the frame's system, which may be none. Undefined where the source's own still do. */
function newProjection(
  job: Job,
  records: VariableRecord[],
  { bounds }: CloudData,
  { crs, units }: Partial<Frame>,
  needsText: boolean,
): VariableRecord[] | undefined {
  const stated = systemOfRecords(records);
  // With no frame at all, there is nothing that the records could contradict.
  if (!crs) return units === undefined || (!stated && (unitsOfGeoKeys(records) ?? units) === units) ? undefined : [];
  const full = registered(crs);
  const isStated =
    stated &&
    isSameSystem(stated, full) &&
    stated.verticalEpsg === full.verticalEpsg &&
    heightUnitOf(stated) === heightUnitOf(full);
  if (isStated && (!needsText || records.some(isWktRecord))) return undefined;
  const bytes = encodeProjectionRecord(crs, bounds, units);
  const record = bytes && recordOf(bytes);
  if (isStated && !(record && isWktRecord(record))) return undefined;
  if (!record) job.warn(`LAS cannot hold the coordinate system ${crs.name}; PLY can`);
  return record ? [record] : [];
}

/** libLAS and PDAL keep a copy under their own name. */
function isWktRecord(record: VariableRecord): boolean {
  return record.id === WKT_RECORD && (isProjectionRecord(record) || record.user === 'liblas');
}

/** LAStools' spatial index names points by their places in the source file. */
function isIndexRecord({ user, id }: VariableRecord): boolean {
  return user === 'LAStools' && id === 30;
}
