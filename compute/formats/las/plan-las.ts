import type { Job } from '../../core/job.ts';
import { dataViewOf, isFloat, scalarLimits } from '../../core/scalars.ts';
import { getBlob } from '../../core/store.ts';
import { type Attribute, COLOR, formatOf, fullBrightness, unusedName } from '../../geometry/attribute.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import type { Frame } from '../../geometry/frame.ts';
import { type Field, packFields } from '../../geometry/records.ts';
import type { OutputField } from '../io/pack-records.ts';
import {
  canDescribe,
  encodeExtraBytesRecord,
  extraFields,
  isExtraBytesRecord,
  MAX_DESCRIPTORS,
} from './extra-bytes.ts';
import { AT, type LasHeader, parseLasHeader } from './header.ts';
import { gridOf, newHead } from './new-head.ts';
import { FIRST_EXTENDED_FORMAT, POINT_FORMATS } from './point-formats.ts';
import { coordinateField } from './read-las.ts';
import { parseVariableRecords } from './variable-records.ts';

/** For each point format, the next that has colours too. */
const COLORED_FORMATS = [2, 3, 2, 3, 5, 5, 7, 7, 8, 10, 10];
const INTENSITY = 'intensity';

/** Everything about a LAS export that is known before its points are written. */
export interface LasPlan {
  /** The header, with its totals still to be filled in. */
  headerBlock: Uint8Array;
  header: LasHeader;
  variableRecords: Uint8Array[];
  /** The extended records, which follow the points. */
  tail: Uint8Array;
  stride: number;
  outputs: OutputField[];
}

/** A cloud from a LAS file keeps that file's version, format and records. Any other becomes LAS 1.4. */
export async function planLas(job: Job, cloud: CloudData, frame: Partial<Frame>): Promise<LasPlan> {
  const { head, tail } = await headAndTail(job, cloud, frame);
  const grid = gridOf(job, cloud);
  for (let axis = 0; axis < 3; axis++) {
    dataViewOf(head).setFloat64(AT.scale + 8 * axis, grid.scale[axis], true);
    dataViewOf(head).setFloat64(AT.offset + 8 * axis, grid.offset[axis], true);
  }
  const source = parseLasHeader(head);
  const records = parseVariableRecords(head, source);
  const header = {
    ...source,
    pointFormat: cloud.attributes.some(isColor) ? COLORED_FORMATS[source.pointFormat] : source.pointFormat,
  };
  head[AT.pointFormat] = header.pointFormat;
  // Colours came with LAS 1.2.
  if (header.pointFormat !== source.pointFormat) head[AT.versionMinor] = Math.max(2, head[AT.versionMinor]);
  const standard = POINT_FORMATS[header.pointFormat];
  const outputs: OutputField[] = [{ attribute: cloud.coordinates, field: coordinateField(header) }];

  const others: Attribute[] = [];
  for (const attribute of cloud.attributes) {
    const field = standard.fields.find(({ name }) => name === attribute.name);
    if (field && isColor(attribute)) {
      if (attribute.components > 3) job.warn('LAS cannot hold the alpha of colours; PLY can');
      const isAsRead = cloud.las && attribute.type === 'uint16';
      outputs.push({ attribute, field, gain: isAsRead ? 1 : 65_535 / fullBrightness(attribute) });
    } else if (field && fits(attribute, field)) outputs.push({ attribute, field });
    else if (!canDescribe(attribute) || others.length >= MAX_DESCRIPTORS)
      job.warn(`LAS cannot hold ${attribute.name}; PLY can`);
    else if (field) {
      const name = unusedName(`original_${attribute.name}`, cloud.attributes);
      job.warn(
        `LAS's own ${attribute.name} field cannot hold these values exactly; they are in the extra bytes ${name}`,
      );
      if (field.name === INTENSITY) outputs.push({ attribute, field: stretchedOver(attribute, field) });
      others.push({ ...attribute, name });
    } else others.push(attribute);
  }

  const originals = extraFields(records, source.pointFormat, source.stride);
  const descriptorOf = (attribute: Attribute): Uint8Array | undefined =>
    originals.find((field) => JSON.stringify(formatOf(field)) === JSON.stringify(formatOf(attribute)))?.descriptor;
  const extras = packFields(
    others.map((attribute) => ({ ...formatOf(attribute), descriptor: descriptorOf(attribute) })),
    standard.bytes,
  );
  outputs.push(...extras.fields.map((field, index) => ({ attribute: others[index], field })));

  const variableRecords = records.filter((record) => !isExtraBytesRecord(record)).map(({ bytes }) => bytes);
  if (others.length > 0) variableRecords.push(encodeExtraBytesRecord(extras.fields));
  return { headerBlock: head.slice(0, header.headerBytes), header, variableRecords, tail, stride: extras.end, outputs };
}

async function headAndTail(
  job: Job,
  cloud: CloudData,
  frame: Partial<Frame>,
): Promise<{ head: Uint8Array; tail: Uint8Array }> {
  const has = (wanted: string): boolean => cloud.attributes.some(({ name }) => name === wanted);
  const needsExtended = !cloud.attributes.every((attribute) =>
    POINT_FORMATS[0].fields.every((field) => field.name !== attribute.name || !field.bits || fits(attribute, field)),
  );
  if (cloud.las) {
    const head = await getBlob(job.store, cloud.las.head, Uint8Array);
    // Tiles of several versions may have classes that the first one's format has no room for.
    const hasRoom = !needsExtended || head[AT.pointFormat] >= FIRST_EXTENDED_FORMAT;
    if (hasRoom && (cloud.las.hasSystem || !frame.crs)) {
      return { head, tail: await getBlob(job.store, cloud.las.tail, Uint8Array) };
    }
  }
  // The newer formats are meant to have well-known text, which a bare EPSG code does not give.
  const isLegacy = !needsExtended && !has('scan_angle') && (has('scan_angle_rank') || (frame.crs && !frame.crs.wkt));
  const pointFormat = isLegacy ? Number(has('gps_time')) : has('near_infrared') ? 8 : FIRST_EXTENDED_FORMAT;
  return { head: newHead(job, cloud, pointFormat, frame), tail: new Uint8Array(0) };
}

/** Scales the values to fill 16 bits, as other programs expect of intensities. Fractions keep their zero and one. */
function stretchedOver({ range, scaling }: Attribute, field: Field): Field {
  const ends = range.map((value) => value * (scaling?.scale[0] ?? 1) + (scaling?.offset[0] ?? 0));
  const [least, greatest] = [Math.min(0, ...ends), Math.max(1, ...ends)];
  return { ...field, scaling: { scale: [(greatest - least) / 65_535], offset: [least] } };
}

function isColor({ name, components }: Attribute): boolean {
  return name === COLOR && components >= 3;
}

/** Whether a standard field holds all of an attribute's values exactly. */
function fits({ type, components, range, scaling }: Attribute, field: Field): boolean {
  if (scaling || components !== field.components) return false;
  if (type === field.type && !field.bits) return true;
  if (field.type === 'float64') return true;
  const [least, greatest] = field.bits ? [0, 2 ** field.bits.width - 1] : scalarLimits(field.type);
  return !isFloat(type) && !isFloat(field.type) && field.type !== 'uint64' && range[0] >= least && range[1] <= greatest;
}
