import { dataViewOf, SCALAR_BYTES, type ScalarType } from '../../core/scalars.ts';
import { type ColumnFormat, elementBytes, unusedName } from '../../geometry/attribute.ts';
import { type Field, packFields } from '../../geometry/records.ts';
import { readTextField, writeTextField } from './header.ts';
import { POINT_FORMATS } from './point-formats.ts';
import { encodeVariableRecord, type VariableRecord } from './variable-records.ts';

const [USER, RECORD_ID] = ['LASF_Spec', 4];
const DESCRIPTOR_BYTES = 192;
export const MAX_DESCRIPTORS = Math.floor(65_535 / DESCRIPTOR_BYTES);
const [TYPE_AT, OPTIONS_AT, NAME_AT, SCALE_AT, OFFSET_AT] = [2, 3, 4, 112, 136];
const [HAS_SCALE, HAS_OFFSET] = [8, 16];
/** Data types 1 to 10. Adding 10 or 20 makes a pair or a triple, and type 0 is plain bytes. */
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

export interface ExtraField extends Field {
  /** Absent for bytes that no descriptor explains. */
  descriptor?: Uint8Array;
}

export function isExtraBytesRecord({ user, id }: VariableRecord): boolean {
  return user === USER && id === RECORD_ID;
}

/** The fields that follow the standard ones in each point's record. */
export function extraFields(records: VariableRecord[], pointFormat: number, stride: number): ExtraField[] {
  const standard = POINT_FORMATS[pointFormat];
  const payload = records.find(isExtraBytesRecord)?.payload ?? new Uint8Array(0);
  const formats: (ColumnFormat & Pick<ExtraField, 'descriptor'>)[] = [];
  const freeName = (name: string): string => unusedName(name || 'extra_bytes', [...standard.fields, ...formats]);
  let left = stride - standard.bytes;
  for (let at = 0; at + DESCRIPTOR_BYTES <= payload.length; at += DESCRIPTOR_BYTES) {
    const descriptor = payload.subarray(at, at + DESCRIPTOR_BYTES);
    const format = parseDescriptor(descriptor);
    if (!format || elementBytes(format) > left) break;
    formats.push({ ...format, name: freeName(format.name), descriptor });
    left -= elementBytes(format);
  }
  if (left > 0) formats.push({ name: freeName(''), type: 'uint8', components: left });
  return packFields(formats, standard.bytes).fields;
}

function parseDescriptor(descriptor: Uint8Array): ColumnFormat | undefined {
  const [code, options] = [descriptor[TYPE_AT], descriptor[OPTIONS_AT]];
  const name = readTextField(descriptor, NAME_AT, 32);
  if (code === 0) return options > 0 ? { name, type: 'uint8', components: options } : undefined;
  if (code > 3 * TYPES.length) return undefined;
  const format = { name, type: TYPES[(code - 1) % TYPES.length], components: Math.ceil(code / TYPES.length) };
  if (!(options & (HAS_SCALE | HAS_OFFSET))) return format;
  const terms = (flag: number, at: number, absent: number): number[] =>
    Array.from({ length: format.components }, (_, c) => {
      const term = dataViewOf(descriptor).getFloat64(at + 8 * c, true);
      return options & flag && Number.isFinite(term) ? term : absent;
    });
  return { ...format, scaling: { scale: terms(HAS_SCALE, SCALE_AT, 1), offset: terms(HAS_OFFSET, OFFSET_AT, 0) } };
}

/** Whether a descriptor can express the column. */
export function canDescribe({ type, components }: ColumnFormat): boolean {
  return components <= 3 || components * SCALAR_BYTES[type] <= 255;
}

function encodeDescriptor(format: ColumnFormat): Uint8Array {
  const descriptor = new Uint8Array(DESCRIPTOR_BYTES);
  writeTextField(descriptor, NAME_AT, 32, format.name);
  if (format.components > 3) descriptor[OPTIONS_AT] = elementBytes(format);
  else descriptor[TYPE_AT] = TYPES.indexOf(format.type) + 1 + TYPES.length * (format.components - 1);
  if (format.scaling && format.components <= 3) {
    descriptor[OPTIONS_AT] = HAS_SCALE | HAS_OFFSET;
    for (let c = 0; c < format.components; c++) {
      dataViewOf(descriptor).setFloat64(SCALE_AT + 8 * c, format.scaling.scale[c], true);
      dataViewOf(descriptor).setFloat64(OFFSET_AT + 8 * c, format.scaling.offset[c], true);
    }
  }
  return descriptor;
}

/** A field's own descriptor is written again where it has one, for its description and no-data value. */
export function encodeExtraBytesRecord(fields: ExtraField[]): Uint8Array {
  const payload = new Uint8Array(fields.length * DESCRIPTOR_BYTES);
  for (const [index, field] of fields.entries())
    payload.set(field.descriptor ?? encodeDescriptor(field), index * DESCRIPTOR_BYTES);
  return encodeVariableRecord(USER, RECORD_ID, payload);
}
