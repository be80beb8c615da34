import { dataViewOf, isFloat, type NumberType, readScalar, SCALAR_BYTES } from '../core/scalars.ts';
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
    for (const [axis, offset] of offsets.entries()) decode(view, offset, stride, points, axis, 3 * count);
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
export function extractColumn(records: Records, stride: number, field: Field): Column {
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
  field: Field,
): void {
  const size = SCALAR_BYTES[field.type];
  const step = size * field.components;
  const bytes = column.subarray(first * step);
  if (field.bits) {
    extractBits(records.subarray(field.offsets[0]), stride, bytes, field.bits.shift, field.bits.width, count);
  } else {
    for (const [c, offset] of field.offsets.entries()) {
      copyStrided(records.subarray(offset), stride, bytes.subarray(c * size), step, size, count);
    }
  }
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
    insertBits(bytes, records.subarray(field.offsets[0]), stride, field.bits.shift, field.bits.width, count);
  } else {
    for (const [c, offset] of field.offsets.entries()) {
      copyStrided(bytes.subarray(c * size), elementBytes(field), records.subarray(offset), stride, size, count);
    }
  }
}

// Each loop is a small function of its own, which the engine compiles once and well.

function decodeSingles(from: DataView, first: number, step: number, to: Float64Array, axis: number, end: number): void {
  // Adding zero turns -0 into 0, as scaling would.
  for (let out = axis, at = first; out < end; out += 3, at += step) to[out] = from.getFloat32(at, true) + 0;
}

function decodeDoubles(from: DataView, first: number, step: number, to: Float64Array, axis: number, end: number): void {
  for (let out = axis, at = first; out < end; out += 3, at += step) to[out] = from.getFloat64(at, true) + 0;
}

function extractBits(
  from: Uint8Array,
  step: number,
  to: Uint8Array,
  shift: number,
  width: number,
  count: number,
): void {
  const mask = (1 << width) - 1;
  for (let i = 0, at = 0; i < count; i++, at += step) to[i] = (from[at] >> shift) & mask;
}

function insertBits(from: Uint8Array, to: Uint8Array, step: number, shift: number, width: number, count: number): void {
  const mask = (1 << width) - 1;
  for (let i = 0, at = 0; i < count; i++, at += step) to[at] |= (from[i] & mask) << shift;
}

function copyStrided(
  from: Uint8Array,
  fromStep: number,
  to: Uint8Array,
  toStep: number,
  size: number,
  count: number,
): void {
  if (size === 1) copyBytes(from, fromStep, to, toStep, count);
  else if (size === 2) copyPairs(dataViewOf(from), fromStep, dataViewOf(to), toStep, count);
  else {
    for (let word = 0; word < size; word += 4) {
      copyWords(dataViewOf(from.subarray(word)), fromStep, dataViewOf(to.subarray(word)), toStep, count);
    }
  }
}

function copyBytes(from: Uint8Array, fromStep: number, to: Uint8Array, toStep: number, count: number): void {
  for (let i = 0, at = 0, out = 0; i < count; i++, at += fromStep, out += toStep) to[out] = from[at];
}

function copyPairs(from: DataView, fromStep: number, to: DataView, toStep: number, count: number): void {
  for (let i = 0, at = 0, out = 0; i < count; i++, at += fromStep, out += toStep) {
    to.setUint16(out, from.getUint16(at, true), true);
  }
}

function copyWords(from: DataView, fromStep: number, to: DataView, toStep: number, count: number): void {
  for (let i = 0, at = 0, out = 0; i < count; i++, at += fromStep, out += toStep) {
    to.setInt32(out, from.getInt32(at, true), true);
  }
}

/** The elements of `stride` bytes that `order` names, in that order. */
export function gather(
  from: Uint8Array,
  stride: number,
  order: Uint32Array,
  to: Uint8Array = new Uint8Array(order.length * stride),
): Uint8Array {
  if ((stride | from.byteOffset | to.byteOffset) % 4 === 0 && stride >= 12)
    gatherAligned(wordsOf(from), stride / 4, order, wordsOf(to));
  else if (stride >= 16) gatherLong(dataViewOf(from), stride, order, dataViewOf(to));
  else if (stride >= 4) gatherShort(dataViewOf(from), stride, order, dataViewOf(to));
  else {
    for (let i = 0, out = 0; i < order.length; i++) {
      for (let k = 0; k < stride; k++) to[out++] = from[order[i] * stride + k];
    }
  }
  return to;
}

function wordsOf({ buffer, byteOffset, length }: Uint8Array): Int32Array {
  return new Int32Array(buffer, byteOffset, length >>> 2);
}

/** Three words at a step, of which the last may overlap the one before. */
function gatherAligned(from: Int32Array, width: number, order: Uint32Array, to: Int32Array): void {
  const last = width - 3;
  for (let i = 0, out = 0; i < order.length; i++, out += width) {
    const at = Math.imul(order[i], width);
    for (let k = 0; k < last; k += 3) {
      to[out + k] = from[at + k];
      to[out + k + 1] = from[at + k + 1];
      to[out + k + 2] = from[at + k + 2];
    }
    to[out + last] = from[at + last];
    to[out + last + 1] = from[at + last + 1];
    to[out + last + 2] = from[at + last + 2];
  }
}

/** Sixteen bytes at a step, then words, of which the last may overlap the one before. */
function gatherLong(from: DataView, stride: number, order: Uint32Array, to: DataView): void {
  const whole = stride & ~15;
  const lastWord = stride - 4;
  for (let i = 0, out = 0; i < order.length; i++, out += stride) {
    const at = order[i] * stride;
    let k = 0;
    for (; k < whole; k += 16) {
      to.setInt32(out + k, from.getInt32(at + k, true), true);
      to.setInt32(out + k + 4, from.getInt32(at + k + 4, true), true);
      to.setInt32(out + k + 8, from.getInt32(at + k + 8, true), true);
      to.setInt32(out + k + 12, from.getInt32(at + k + 12, true), true);
    }
    for (; k < lastWord; k += 4) to.setInt32(out + k, from.getInt32(at + k, true), true);
    to.setInt32(out + lastWord, from.getInt32(at + lastWord, true), true);
  }
}

function gatherShort(from: DataView, stride: number, order: Uint32Array, to: DataView): void {
  const lastWord = stride - 4;
  for (let i = 0, out = 0; i < order.length; i++, out += stride) {
    const at = order[i] * stride;
    for (let k = 0; k < lastWord; k += 4) to.setInt32(out + k, from.getInt32(at + k, true), true);
    to.setInt32(out + lastWord, from.getInt32(at + lastWord, true), true);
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
