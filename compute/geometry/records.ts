import { dataViewOf, type NumberType, readScalar, SCALAR_BYTES } from '../core/scalars.ts';
import { type Column, type ColumnFormat, elementBytes, formatOf } from './attribute.ts';

/** Where a column's values lie in a fixed-size, little-endian record. */
export interface Field extends ColumnFormat {
  /** The byte offset of each component. */
  offsets: number[];
  /** For a `uint8` that shares its byte with other fields. */
  bits?: { shift: number; width: number };
}

export interface CoordinateField extends Field {
  type: NumberType;
}

/** Points as files keep them: one record after another. */
export interface RecordLayout {
  stride: number;
  coordinates: CoordinateField;
  fields: Field[];
}

export interface Records {
  bytes: Uint8Array;
  count: number;
}

/** Lays columns out one after another, from byte `start`. */
export function packFields<T extends ColumnFormat>(
  formats: readonly T[],
  start = 0,
): { fields: (T & Field)[]; end: number } {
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
  for (let i = 0, at = 0; i < count; i++, at += stride) {
    points[3 * i] = readScalar(view, at + atX, type) * scaleX + shiftX;
    points[3 * i + 1] = readScalar(view, at + atY, type) * scaleY + shiftY;
    points[3 * i + 2] = readScalar(view, at + atZ, type) * scaleZ + shiftZ;
  }
  return points;
}

/** Copies one field of every record into a column. */
export function extractColumn(
  { bytes: records, count }: Records,
  stride: number,
  field: Field,
  bytes: Uint8Array = new Uint8Array(count * elementBytes(field)),
): Column {
  const size = SCALAR_BYTES[field.type];
  const step = elementBytes(field);
  if (field.bits) {
    const { shift, width } = field.bits;
    for (let i = 0, at = field.offsets[0]; i < count; i++, at += stride) {
      bytes[i] = (records[at] >> shift) & ((1 << width) - 1);
    }
  } else {
    for (const [c, offset] of field.offsets.entries()) {
      copyStrided(records.subarray(offset), stride, bytes.subarray(c * size), step, size, count);
    }
  }
  return { ...formatOf(field), bytes };
}

/** Copies values of the field's type into that field of every record. Bit fields must start out as zero. */
export function insertColumn(
  { bytes: records, count }: Records,
  stride: number,
  field: Field,
  bytes: Uint8Array,
): void {
  const size = SCALAR_BYTES[field.type];
  if (field.bits) {
    const { shift, width } = field.bits;
    for (let i = 0, at = field.offsets[0]; i < count; i++, at += stride) {
      records[at] |= (bytes[i] & ((1 << width) - 1)) << shift;
    }
  } else {
    for (const [c, offset] of field.offsets.entries()) {
      copyStrided(bytes.subarray(c * size), elementBytes(field), records.subarray(offset), stride, size, count);
    }
  }
}

function copyStrided(
  from: Uint8Array,
  fromStep: number,
  to: Uint8Array,
  toStep: number,
  size: number,
  count: number,
): void {
  const source = dataViewOf(from);
  const target = dataViewOf(to);
  if (size === 1) {
    for (let i = 0; i < count; i++) to[i * toStep] = from[i * fromStep];
  } else if (size === 2) {
    for (let i = 0; i < count; i++) target.setUint16(i * toStep, source.getUint16(i * fromStep, true), true);
  } else {
    for (let word = 0; word < size; word += 4) {
      for (let i = 0; i < count; i++)
        target.setInt32(i * toStep + word, source.getInt32(i * fromStep + word, true), true);
    }
  }
}

/** The elements of `stride` bytes that `order` names, in that order. */
export function gather(
  from: Uint8Array,
  stride: number,
  order: Uint32Array,
  to: Uint8Array = new Uint8Array(order.length * stride),
): Uint8Array {
  if (stride % 4 === 0 && from.byteOffset % 4 === 0) {
    gatherAligned(
      new Int32Array(from.buffer, from.byteOffset, from.length >>> 2),
      stride / 4,
      order,
      new Int32Array(to.buffer, to.byteOffset, to.length >>> 2),
    );
    return to;
  }
  const source = dataViewOf(from);
  const target = dataViewOf(to);
  const lastWord = stride - 4;
  for (let i = 0, out = 0; i < order.length; i++, out += stride) {
    const at = order[i] * stride;
    if (lastWord < 0) {
      for (let k = 0; k < stride; k++) to[out + k] = from[at + k];
      continue;
    }
    for (let k = 0; k < lastWord; k += 4) target.setInt32(out + k, source.getInt32(at + k, true), true);
    target.setInt32(out + lastWord, source.getInt32(at + lastWord, true), true);
  }
  return to;
}

function gatherAligned(from: Int32Array, words: number, order: Uint32Array, to: Int32Array): void {
  for (let i = 0, out = 0; i < order.length; i++) {
    for (let at = order[i] * words, end = at + words; at < end; at++) to[out++] = from[at];
  }
}

export function gatherWords(
  from: Uint32Array,
  order: Uint32Array,
  to: Uint32Array = new Uint32Array(order.length),
): Uint32Array {
  for (let i = 0; i < order.length; i++) to[i] = from[order[i]];
  return to;
}

/** `first`, `first + 1`, and so on. */
export function sequence(count: number, first = 0): Uint32Array {
  const values = new Uint32Array(count);
  for (let i = 0; i < count; i++) values[i] = first + i;
  return values;
}
