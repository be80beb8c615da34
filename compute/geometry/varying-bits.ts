import { dataViewOf, SCALAR_BYTES } from '../core/scalars.ts';
import type { RecordField } from './records.ts';

/** For each byte of a record from `start` on, the bits that are not the same in all records. */
export function varyingBits(bytes: Uint8Array, stride: number, start: number): Uint8Array {
  const [records, varying] = [dataViewOf(bytes), new Uint8Array(stride)];
  if (stride < 4) return varying.fill(255);
  for (let next = start; next < stride; next += 4) {
    // The last word may overlap the one before.
    const word = Math.min(next, stride - 4);
    dataViewOf(varying).setInt32(word, varyingInWord(records, word, stride, bytes.length), true);
  }
  return varying;
}

export function fieldVaries({ type, offsets, bits }: RecordField, varying: Uint8Array): boolean {
  const mask = bits ? ((1 << bits.width) - 1) << bits.shift : 255;
  return offsets.some((at) => varying.subarray(at, at + SCALAR_BYTES[type]).some((byte) => (byte & mask) !== 0));
}

function varyingInWord(records: DataView, word: number, stride: number, end: number): number {
  const first = records.getInt32(word, true);
  let bits = 0;
  for (let at = word; at < end; at += stride) bits |= records.getInt32(at, true) ^ first;
  return bits;
}
