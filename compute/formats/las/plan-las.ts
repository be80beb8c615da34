import type { Job } from '../../core/job.ts';
import { dataViewOf, isFloat, scalarLimits } from '../../core/scalars.ts';
import { getBlob } from '../../core/store.ts';
import { type Attribute, COLOR, formatOf, fullBrightness } from '../../geometry/attribute.ts';
import { type Bounds, centreOf, sizeOf } from '../../geometry/bounds.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { type Field, packFields } from '../../geometry/records.ts';
import { vec3 } from '../../geometry/vector.ts';
import type { OutputField } from '../io/pack-records.ts';
import {
  canDescribe,
  encodeExtraBytesRecord,
  extraFields,
  isExtraBytesRecord,
  MAX_DESCRIPTORS,
} from './extra-bytes.ts';
import { AT, HEADER_BYTES, type LasHeader, parseLasHeader, writeTextField } from './header.ts';
import { POINT_FORMATS } from './point-formats.ts';
import { coordinateField } from './read-las.ts';
import { parseVariableRecords } from './variable-records.ts';

const WKT_ENCODING = 16;

/** Everything about a LAS export that is known before its points are written. */
export interface LasPlan {
  /** The header, with its totals still to be filled in. */
  headerBlock: Uint8Array;
  header: LasHeader;
  variableRecords: Uint8Array[];
  stride: number;
  outputs: OutputField[];
}

/** A cloud from a LAS file keeps that file's version, format, scale and records. Any other becomes LAS 1.4. */
export async function planLas(job: Job, cloud: CloudData): Promise<LasPlan> {
  const head = cloud.las ? await getBlob(job.store, cloud.las.head, Uint8Array) : newHeader(job, cloud);
  const header = parseLasHeader(head);
  const records = parseVariableRecords(head, header);
  const standard = POINT_FORMATS[header.pointFormat];
  const outputs: OutputField[] = [{ attribute: cloud.coordinates, field: coordinateField(header) }];

  const others: Attribute[] = [];
  for (const attribute of cloud.attributes) {
    const field = standard.fields.find(({ name }) => name === attribute.name);
    if (field && isColor(attribute)) {
      if (attribute.components > 3) job.warn('LAS cannot hold the alpha of colours; PLY can');
      outputs.push({ attribute, field, gain: cloud.las ? 1 : 65_535 / fullBrightness(attribute) });
    } else if (field && fits(attribute, field)) outputs.push({ attribute, field });
    else if (canDescribe(attribute) && others.length < MAX_DESCRIPTORS) others.push(attribute);
    else job.warn(`LAS cannot hold ${attribute.name}; PLY can`);
  }

  const originals = extraFields(records, header.pointFormat, header.stride);
  const descriptorOf = (attribute: Attribute): Uint8Array | undefined =>
    originals.find((field) => JSON.stringify(formatOf(field)) === JSON.stringify(formatOf(attribute)))?.descriptor;
  const extras = packFields(
    others.map((attribute) => ({ ...formatOf(attribute), descriptor: descriptorOf(attribute) })),
    standard.bytes,
  );
  outputs.push(...extras.fields.map((field, index) => ({ attribute: others[index], field })));

  const variableRecords = records.filter((record) => !isExtraBytesRecord(record)).map(({ bytes }) => bytes);
  if (others.length > 0) variableRecords.push(encodeExtraBytesRecord(extras.fields));
  return { headerBlock: head.slice(0, header.headerBytes), header, variableRecords, stride: extras.end, outputs };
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

function newHeader(job: Job, cloud: CloudData): Uint8Array {
  const bytes = new Uint8Array(HEADER_BYTES);
  const view = dataViewOf(bytes);
  const pointFormat = cloud.attributes.some(isColor) ? 7 : 6;
  writeTextField(bytes, 0, 4, 'LASF');
  view.setUint16(AT.globalEncoding, WKT_ENCODING, true);
  bytes.set([1, 4], AT.versionMajor);
  view.setUint16(AT.headerBytes, HEADER_BYTES, true);
  view.setUint32(AT.pointOffset, HEADER_BYTES, true);
  bytes[AT.pointFormat] = pointFormat;
  view.setUint16(AT.stride, POINT_FORMATS[pointFormat].bytes, true);
  const { scale, offset } = gridFor(cloud.bounds ?? { min: [0, 0, 0], max: [0, 0, 0] });
  if (scale[0] > 0.001)
    job.warn(`LAS rounds the coordinates of a cloud this wide to steps of ${scale[0]}; PLY keeps them`);
  for (let axis = 0; axis < 3; axis++) {
    view.setFloat64(AT.scale + 8 * axis, scale[axis], true);
    view.setFloat64(AT.offset + 8 * axis, offset[axis], true);
  }
  return bytes;
}

/** The finest decimal grid on which the cloud fits in 32-bit integers with room to spare. */
function gridFor(bounds: Bounds): Pick<LasHeader, 'scale' | 'offset'> {
  const power = Math.max(-9, Math.ceil(Math.log10(Math.max(...sizeOf(bounds)) / 2 ** 30)));
  const [step, roundness] = [Number(`1e${power}`), Number(`1e${power + 8}`)];
  const centre = centreOf(bounds);
  return { scale: [step, step, step], offset: vec3((axis) => Math.round(centre[axis] / roundness) * roundness) };
}
