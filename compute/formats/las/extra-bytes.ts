import { dataViewOf, isFloat, SCALAR_BYTES, type ScalarType, scalarLimits } from '../../core/scalars.ts';
import { type ColumnFormat, elementBytes, NORMAL, unusedName } from '../../geometry/attribute.ts';
import { packFields, type RecordField } from '../../geometry/records.ts';
import { joinBytes } from '../io/files.ts';
import { readTextField, writeTextField } from './header.ts';
import { POINT_FORMATS } from './point-formats.ts';
import { encodeVariableRecord, type VariableRecord } from './variable-records.ts';

const [USER, RECORD_ID] = ['LASF_Spec', 4];
const DESCRIPTOR_BYTES = 192;
export const MAX_DESCRIPTORS = Math.floor(65_535 / DESCRIPTOR_BYTES);
const [TYPE_AT, OPTIONS_AT, NAME_AT, NO_DATA_AT, SCALE_AT, OFFSET_AT] = [2, 3, 4, 40, 112, 136];
const [HAS_NO_DATA, HAS_SCALE, HAS_OFFSET] = [1, 8, 16];
const NAME_BYTES = 32;
/** Data types 1 to 10. Type 0 is plain bytes. Pairs and triples, types 11 to 30, are deprecated. */
const TYPES: ScalarType[] = [
  'uint8',
  'int8',
  'uint16',
  'int16',
  'uint32',
  'int32',
  'uint64',
  'int64',
  'float32',
  'float64',
];

interface ExtraFormat extends ColumnFormat {
  /** One for the field, or one for each component. Absent for bytes that no descriptor explains. */
  descriptors?: Uint8Array;
  /** For each component, the stored value that means no data. */
  noData?: number[];
}

export type ExtraField = RecordField & ExtraFormat;

export function isExtraBytesRecord({ user, id }: VariableRecord): boolean {
  return user === USER && id === RECORD_ID;
}

/** The fields that follow the standard ones in each point's record. */
export function extraFields(records: VariableRecord[], pointFormat: number, stride: number): ExtraField[] {
  const standard = POINT_FORMATS[pointFormat];
  const payload = records.find(isExtraBytesRecord)?.payload ?? new Uint8Array(0);
  const described: ExtraFormat[] = [];
  let left = stride - standard.bytes;
  for (let at = 0; at + DESCRIPTOR_BYTES <= payload.length; at += DESCRIPTOR_BYTES) {
    const format = parseDescriptor(payload.subarray(at, at + DESCRIPTOR_BYTES));
    if (!format || elementBytes(format) > left) break;
    described.push(format);
    left -= elementBytes(format);
  }
  if (left > 0) described.push({ name: '', type: 'uint8', components: left });
  const formats: ExtraFormat[] = [];
  while (described.length > 0) {
    const format = takeField(described);
    formats.push({ ...format, name: unusedName(format.name || 'extra_bytes', [...standard.fields, ...formats]) });
  }
  return packFields(formats, standard.bytes).fields;
}

/** Takes the first field off the list, with those after it that are further components of the same. */
function takeField(list: ExtraFormat[]): ExtraFormat {
  const [first] = list;
  const isNormal = /^n(ormal)?[_ ]?x$/i.test(first.name);
  const name = isNormal ? NORMAL : first.name.replace(/ \[0]$/, '');
  const isComponent = (other: ExtraFormat | undefined, c: number): boolean =>
    other?.type === first.type &&
    other.components === 1 &&
    !other.noData === !first.noData &&
    (isNormal
      ? other.name.toLowerCase() === first.name.toLowerCase().slice(0, -1) + 'xyz'[c]
      : other.name === componentName(name, c));
  let components = 0;
  while (components < 3 && isComponent(list[components], components)) components++;
  if (components < (isNormal ? 3 : 2)) return list.splice(0, 1)[0];
  const parts = list.splice(0, components);
  const scale = parts.map(({ scaling }) => scaling?.scale[0] ?? 1);
  const offset = parts.map(({ scaling }) => scaling?.offset[0] ?? 0);
  return {
    name,
    type: first.type,
    components,
    ...(parts.some(({ scaling }) => scaling) && { scaling: { scale, offset } }),
    ...(first.noData && { noData: parts.flatMap(({ noData = [] }) => noData) }),
    descriptors: joinBytes(parts.flatMap(({ descriptors }) => descriptors ?? [])),
  };
}

/** As LAS 1.4 R15 names the members of an array. */
function componentName(name: string, component: number): string {
  return `${name.slice(0, NAME_BYTES - 4)} [${component}]`;
}

function parseDescriptor(descriptors: Uint8Array): ExtraFormat | undefined {
  const [code, options] = [descriptors[TYPE_AT], descriptors[OPTIONS_AT]];
  const name = readTextField(descriptors, NAME_AT, NAME_BYTES);
  if (code === 0) return options > 0 ? { name, type: 'uint8', components: options, descriptors } : undefined;
  if (code > 3 * TYPES.length) return undefined;
  const [type, components] = [TYPES[(code - 1) % TYPES.length], Math.ceil(code / TYPES.length)];
  const view = dataViewOf(descriptors);
  const terms = (flag: number, at: number, absent: number): number[] =>
    Array.from({ length: components }, (_, c) => {
      const term = view.getFloat64(at + 8 * c, true);
      return options & flag && Number.isFinite(term) ? term : absent;
    });
  const scaling = { scale: terms(HAS_SCALE, SCALE_AT, 1), offset: terms(HAS_OFFSET, OFFSET_AT, 0) };
  const noData = Array.from({ length: components }, (_, c) => noDataOf(view, NO_DATA_AT + 8 * c, type));
  return {
    name,
    type,
    components,
    ...(options & (HAS_SCALE | HAS_OFFSET) ? { scaling } : {}),
    ...(options & HAS_NO_DATA && noData.every(Number.isFinite) ? { noData } : {}),
    // Other programs take normals only as three fields.
    ...(name === NORMAL && components > 1 ? {} : { descriptors }),
  };
}

/** A descriptor keeps it in 64 bits. NaN for a value that the field cannot hold, and for a field that a double cannot. */
function noDataOf(view: DataView, at: number, type: ScalarType): number {
  if (isFloat(type)) return type === 'float32' ? Math.fround(view.getFloat64(at, true)) : view.getFloat64(at, true);
  const value = Number(view.getBigInt64(at, true));
  const [least, greatest] = scalarLimits(type);
  return SCALAR_BYTES[type] < 8 && value >= least && value <= greatest ? value : Number.NaN;
}

/** Whether a descriptor can express the column. */
export function canDescribe({ type, components }: ColumnFormat): boolean {
  return components <= 3 || components * SCALAR_BYTES[type] <= 255;
}

export function descriptorCountOf({ components }: ColumnFormat): number {
  return components > 3 ? 1 : components;
}

function encodeDescriptor(format: ColumnFormat, component: number): Uint8Array {
  const { name, type, components, scaling } = format;
  const descriptor = new Uint8Array(DESCRIPTOR_BYTES);
  const isNormal = name === NORMAL && components === 3;
  const member = isNormal ? `Normal${'XYZ'[component]}` : componentName(name, component);
  writeTextField(descriptor, NAME_AT, NAME_BYTES, descriptorCountOf(format) > 1 ? member : name);
  if (components > 3) descriptor[OPTIONS_AT] = elementBytes(format);
  else descriptor[TYPE_AT] = TYPES.indexOf(type) + 1;
  if (scaling && components <= 3) {
    descriptor[OPTIONS_AT] = HAS_SCALE | HAS_OFFSET;
    dataViewOf(descriptor).setFloat64(SCALE_AT, scaling.scale[component], true);
    dataViewOf(descriptor).setFloat64(OFFSET_AT, scaling.offset[component], true);
  }
  return descriptor;
}

/** A field's own descriptors are written again where it has them, for their description and no-data value. */
export function encodeExtraBytesRecord(fields: ExtraField[]): Uint8Array {
  const descriptors = fields.flatMap(
    (field) =>
      field.descriptors ?? Array.from({ length: descriptorCountOf(field) }, (_, c) => encodeDescriptor(field, c)),
  );
  return encodeVariableRecord(USER, RECORD_ID, joinBytes(descriptors));
}
