import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { dataViewOf, MEGABYTE } from '../../core/scalars.ts';
import { putBlob } from '../../core/store.ts';
import { counted, grouped } from '../../core/wording.ts';
import { buildCloud, checkCloudSize, indexCloud } from '../../geometry/cloud/build-cloud.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import type { CoordinateField, RecordLayout } from '../../geometry/records.ts';
import type { Reading, ReadOptions } from '../format.ts';
import { type ByteSource, cutShort, joinBytes, readRange } from '../io/files.ts';
import { buildCloudFromFile } from '../io/record-stream.ts';
import { spreadRecords } from '../io/spread.ts';
import { isLaszipRecord, readChunkTable } from '../laz/chunk-table.ts';
import { type ExtraField, extraFields } from './extra-bytes.ts';
import { AT, HEADER_BYTES, type LasGrid, type LasHeader, parseLasHeader } from './header.ts';
import { withGaps } from './no-data.ts';
import { POINT_FORMATS } from './point-formats.ts';
import { systemOfRecords, unitsOfGeoKeys } from './projection.ts';
import { parseExtendedRecords, parseVariableRecords, type VariableRecord } from './variable-records.ts';

const MAX_METADATA_BYTES = 64 * MEGABYTE;

interface LasFile {
  header: LasHeader;
  layout: RecordLayout;
  extras: ExtraField[];
  head: Uint8Array;
  tail: Uint8Array;
  records: VariableRecord[];
  extendedRecords: VariableRecord[];
}

export function coordinateField({ scale, offset }: LasGrid): CoordinateField {
  return { name: 'position', type: 'int32', components: 3, offsets: [0, 4, 8], scaling: { scale, offset } };
}

/** Reads LAS, LAZ and COPC. */
export async function readLas(job: Job, source: ByteSource, { pointOrder }: ReadOptions = {}): Promise<Reading> {
  const file = await openLas(job, source);
  const { header, layout } = file;
  let cloud: CloudData;
  if (header.isCompressed) {
    const chunks = await readChunkTable(source, header, file.records);
    const records = (await import('../laz/laz-points.ts')).lazSource(job, source, header, chunks);
    // Format 1 took its sample once the file was decoded.
    const sample = pointOrder === 'format-1' ? undefined : records.sample;
    cloud = await indexCloud(job, layout, { ...records, sample }, { pointOrder });
  } else {
    cloud = await buildCloudFromFile(job, layout, source, header.pointOffset, header.pointCount, { pointOrder });
  }
  const { head, tail } = header.isCompressed ? asUncompressed(file) : file;
  const las = { head: await putBlob(job.store, head), tail: await putBlob(job.store, tail) };
  return described({ ...(await withGaps(job, cloud, file.extras)), las }, file);
}

export async function previewLas(job: Job, source: ByteSource, wanted: number): Promise<Reading> {
  const file = await openLas(job, source);
  const { header, layout } = file;
  const batches = header.isCompressed
    ? (await import('../laz/laz-points.ts')).spreadLazRecords(
        source,
        header,
        await readChunkTable(source, header, file.records),
        wanted,
      )
    : [await spreadRecords(source, header.pointOffset, header.stride, header.pointCount, wanted)];
  return described(await withGaps(job, await buildCloud(job, layout, batches), file.extras), file);
}

function described(cloud: CloudData, { records, extendedRecords }: LasFile): Reading {
  const all = [...records, ...extendedRecords];
  const crs = systemOfRecords(all);
  const las = cloud.las && crs && { las: { ...cloud.las, hasSystem: true } };
  return { data: { ...cloud, ...las }, crs, units: unitsOfGeoKeys(all) };
}

async function openLas(job: Job, source: ByteSource): Promise<LasFile> {
  const header = parseLasHeader(await readRange(source, 0, HEADER_BYTES));
  const { pointOffset, pointCount, pointFormat, stride } = header;
  if (pointOffset > source.size) throw cutShort('it ends before its first point');
  if (pointOffset > MAX_METADATA_BYTES) {
    throw new InputError(`the LAS header's records take over ${MAX_METADATA_BYTES / MEGABYTE} MB, which is the limit`);
  }
  const present = Math.floor((source.size - pointOffset) / stride);
  if (pointCount > present && !header.isCompressed) {
    throw cutShort(`its header promises ${counted(pointCount, 'point')}, but it holds ${grouped(present)}`);
  }
  checkCloudSize(pointCount);

  const head = await readRange(source, 0, pointOffset);
  const tail = await readTail(job, source, header);
  const [records, extendedRecords] = [parseVariableRecords(head, header), parseExtendedRecords(tail, header)];
  const extras = extraFields([...records, ...extendedRecords], pointFormat, stride);
  const fields = [...POINT_FORMATS[pointFormat].fields, ...extras];
  return {
    header,
    layout: { stride, coordinates: coordinateField(header), fields },
    extras,
    head,
    tail,
    records,
    extendedRecords,
  };
}

async function readTail(job: Job, source: ByteSource, header: LasHeader): Promise<Uint8Array> {
  const { isCompressed, extendedRecordOffset: start } = header;
  const pointsEnd = header.pointOffset + (isCompressed ? 0 : header.pointCount * header.stride);
  if (start >= pointsEnd && source.size - start <= MAX_METADATA_BYTES) return readRange(source, start, source.size);
  const ignored = source.size - (isCompressed ? start || source.size : pointsEnd);
  if (ignored >= header.stride) job.warn(`ignored ${counted(ignored, 'byte')} after the last point`);
  return new Uint8Array(0);
}

/** The head and tail that the file would have as plain LAS: without the records of its compression and its index. */
function asUncompressed(file: LasFile): Pick<LasFile, 'head' | 'tail'> {
  const { header } = file;
  const [records, extendedRecords] = [file.records, file.extendedRecords].map((all) =>
    all.filter((record) => !isLaszipRecord(record) && record.user !== 'copc').map(({ bytes }) => bytes),
  );
  const head = joinBytes([file.head.subarray(0, header.headerBytes), ...records]);
  const view = dataViewOf(head);
  head[AT.pointFormat] = header.pointFormat;
  view.setUint32(AT.pointOffset, head.length, true);
  view.setUint32(AT.recordCount, records.length, true);
  if (header.isExtended) view.setUint32(AT.extendedRecordCount, extendedRecords.length, true);
  return { head, tail: joinBytes(extendedRecords) };
}
