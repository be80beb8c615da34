// Copies between records and columns. Each loop is a small function of its own, which the engine compiles once and well.
import { dataViewOf } from '../core/scalars.ts';

/** Four values at a step, since a step costs more than a read. */
export function extractBits(
  from: Uint8Array,
  step: number,
  to: DataView,
  shift: number,
  width: number,
  count: number,
): void {
  const mask = (1 << width) - 1;
  const masks = Math.imul(mask, 0x01010101);
  for (let i = count & ~3; i < count; i++) to.setUint8(i, (from[i * step] >> shift) & mask);
  for (let i = 0, at = 0; i + 4 <= count; i += 4, at += 4 * step) {
    const four = from[at] | (from[at + step] << 8) | (from[at + 2 * step] << 16) | (from[at + 3 * step] << 24);
    to.setInt32(i, (four >>> shift) & masks, true);
  }
}

export function insertBits(
  from: Uint8Array,
  to: Uint8Array,
  step: number,
  shift: number,
  width: number,
  count: number,
): void {
  const mask = (1 << width) - 1;
  for (let i = 0, at = 0; i < count; i++, at += step) to[at] |= (from[i] & mask) << shift;
}

/** Copies `count` values of `size` bytes, in the widest pieces that fit. The last piece may overlap the one before. */
export function copyStrided(
  from: Uint8Array,
  fromStep: number,
  to: Uint8Array,
  toStep: number,
  size: number,
  count: number,
): void {
  const width = size >= 8 ? 8 : size >= 4 ? 4 : size >= 2 ? 2 : 1;
  const copy = width === 8 ? copyTwoWords : width === 4 ? copyWords : width === 2 ? copyPairs : copyBytes;
  for (let piece = 0; piece < size && count > 0; piece += width) {
    const at = Math.min(piece, size - width);
    copy(dataViewOf(from.subarray(at)), fromStep, dataViewOf(to.subarray(at)), toStep, count);
  }
}

function copyBytes(from: DataView, fromStep: number, to: DataView, toStep: number, count: number): void {
  for (let i = 0, at = 0, out = 0; i < count; i++, at += fromStep, out += toStep) to.setUint8(out, from.getUint8(at));
}

function copyPairs(from: DataView, fromStep: number, to: DataView, toStep: number, count: number): void {
  for (let i = 0, at = 0, out = 0; i < count; i++, at += fromStep, out += toStep)
    to.setUint16(out, from.getUint16(at, true), true);
}

function copyWords(from: DataView, fromStep: number, to: DataView, toStep: number, count: number): void {
  for (let i = 0, at = 0, out = 0; i < count; i++, at += fromStep, out += toStep)
    to.setInt32(out, from.getInt32(at, true), true);
}

function copyTwoWords(from: DataView, fromStep: number, to: DataView, toStep: number, count: number): void {
  for (let i = 0, at = 0, out = 0; i < count; i++, at += fromStep, out += toStep) {
    const high = from.getInt32(at + 4, true);
    to.setInt32(out, from.getInt32(at, true), true);
    to.setInt32(out + 4, high, true);
  }
}
