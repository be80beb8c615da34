import { dataViewOf, isFloat, type NumberType, readScalar, SCALAR_BYTES } from '../core/scalars.ts';
import { type Column, type ColumnFormat, elementBytes, formatOf } from './attribute.ts';
import { copyStrided, extractBits, insertBits } from './strided.ts';

/** Where a column's values lie in a fixed-size, little-endian record. */
export interface RecordField extends ColumnFormat {
  /** The byte offset of each component. */
  offsets: number[];
  /** For a `uint8` that shares its byte with other fields. */
  bits?: { shift: number; width: number };
}

export interface CoordinateField extends RecordField {
  type: NumberType;
}

/** Points as files keep them: one record after another. */
export interface RecordLayout {
  stride: number;
  coordinates: CoordinateField;
  fields: RecordField[];
}

export interface Records {
  bytes: Uint8Array;
  count: number;
}

const WHOLE_BYTE = { shift: 0, width: 8 };

/** Without what a format has added to it, which other threads may not be able to take. */
export function plainField(field: RecordField): RecordField {
  return { ...formatOf(field), offsets: field.offsets, bits: field.bits };
}

/** Lays columns out one after another, from byte `start`. */
export function packFields<T extends ColumnFormat>(
  formats: readonly T[],
  start = 0,
): { fields: (T & RecordField)[]; end: number } {
  let end = start;
  const fields = formats.map((format) => {
    const offsets = Array.from({ length: format.components }, (_, c) => end + c * SCALAR_BYTES[format.type]);
    end += elementBytes(format);
    return { ...format, offsets };
  });
  return { fields, end };
}

/** Absolute x, y, z of each record. */
export function decodeCoordinates(
  { bytes, count }: Records,
  layout: RecordLayout,
  points: Float64Array = new Float64Array(3 * count),
): Float64Array {
  const { stride } = layout;
  const { type, offsets, scaling } = layout.coordinates;
  const view = dataViewOf(bytes);
  const [atX, atY, atZ] = offsets;
  const [scaleX, scaleY, scaleZ] = scaling?.scale ?? [1, 1, 1];
  const [shiftX, shiftY, shiftZ] = scaling?.offset ?? [0, 0, 0];
  // The usual types have loops of their own: choosing the type for each value would double their cost.
  if (type === 'int32') {
    for (let out = 0, at = 0; out < 3 * count; out += 3, at += stride) {
      points[out] = view.getInt32(at + atX, true) * scaleX + shiftX;
      points[out + 1] = view.getInt32(at + atY, true) * scaleY + shiftY;
      points[out + 2] = view.getInt32(at + atZ, true) * scaleZ + shiftZ;
    }
    return points;
  }
  if (isFloat(type) && !scaling) {
    const decode = type === 'float32' ? decodeSingles : decodeDoubles;
    decode(view, offsets, stride, points, 3 * count);
    return points;
  }
  for (let i = 0, at = 0; i < count; i++, at += stride) {
    points[3 * i] = readScalar(view, at + atX, type) * scaleX + shiftX;
    points[3 * i + 1] = readScalar(view, at + atY, type) * scaleY + shiftY;
    points[3 * i + 2] = readScalar(view, at + atZ, type) * scaleZ + shiftZ;
  }
  return points;
}

/** Copies one field of every record into a column. */
export function extractColumn(records: Records, stride: number, field: RecordField): Column {
  const bytes = new Uint8Array(records.count * elementBytes(field));
  extractInto(bytes, 0, records, stride, field);
  return { ...formatOf(field), bytes };
}

/** The same, into a longer column from its element `first`. */
export function extractInto(
  column: Uint8Array,
  first: number,
  { bytes: records, count }: Records,
  stride: number,
  field: RecordField,
): void {
  const step = elementBytes(field);
  const bytes = column.subarray(first * step);
  if (step === 1) {
    const { shift, width } = field.bits ?? WHOLE_BYTE;
    extractBits(records.subarray(field.offsets[0]), stride, dataViewOf(bytes), shift, width, count);
  } else {
    for (const { inRecord, inColumn, size } of spansOf(field))
      copyStrided(records.subarray(inRecord), stride, bytes.subarray(inColumn), step, size, count);
  }
}

/** Copies values of the field's type into that field of every record. Bit fields must start out as zero. */
export function insertColumn(
  { bytes: records, count }: Records,
  stride: number,
  field: RecordField,
  bytes: Uint8Array,
): void {
  if (field.bits) {
    insertBits(bytes, records.subarray(field.offsets[0]), stride, field.bits.shift, field.bits.width, count);
  } else {
    for (const { inRecord, inColumn, size } of spansOf(field))
      copyStrided(bytes.subarray(inColumn), elementBytes(field), records.subarray(inRecord), stride, size, count);
  }
}

/** Components that lie side by side in the record are copied as one. */
export function spansOf({ type, offsets }: RecordField): { inRecord: number; inColumn: number; size: number }[] {
  const size = SCALAR_BYTES[type];
  return offsets.every((offset, c) => offset === offsets[0] + c * size)
    ? [{ inRecord: offsets[0], inColumn: 0, size: size * offsets.length }]
    : offsets.map((inRecord, c) => ({ inRecord, inColumn: c * size, size }));
}

// Each loop is a small function of its own, which the engine compiles once and well.

function decodeSingles(from: DataView, [x, y, z]: number[], step: number, to: Float64Array, end: number): void {
  for (let out = 0, at = 0; out < end; out += 3, at += step) {
    // Adding zero turns -0 into 0, as scaling would.
    to[out] = from.getFloat32(at + x, true) + 0;
    to[out + 1] = from.getFloat32(at + y, true) + 0;
    to[out + 2] = from.getFloat32(at + z, true) + 0;
  }
}

function decodeDoubles(from: DataView, [x, y, z]: number[], step: number, to: Float64Array, end: number): void {
  for (let out = 0, at = 0; out < end; out += 3, at += step) {
    to[out] = from.getFloat64(at + x, true) + 0;
    to[out + 1] = from.getFloat64(at + y, true) + 0;
    to[out + 2] = from.getFloat64(at + z, true) + 0;
  }
}

/** `first`, `first + 1`, and so on. */
export function sequence(count: number, first = 0): Uint32Array {
  const values = new Uint32Array(count);
  for (let i = 0; i < values.length; i++) values[i] = first + i;
  return values;
}
