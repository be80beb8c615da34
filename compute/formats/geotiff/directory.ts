// The header and the directories of a little-endian TIFF or BigTIFF.
import { bytesOf } from '../../core/scalars.ts';
import { joinBytes } from '../io/files.ts';

export type TagValue = string | Uint16Array | Uint32Array | BigUint64Array | Float64Array;
export type Tags = Record<number, TagValue | undefined>;

const TYPES = { text: 2, short: 3, long: 4, double: 12, long8: 16 };

function typeOf(value: TagValue): number {
  if (typeof value === 'string') return TYPES.text;
  if (value instanceof Float64Array) return TYPES.double;
  return value instanceof Uint16Array ? TYPES.short : value instanceof Uint32Array ? TYPES.long : TYPES.long8;
}

/** The start of a file, with a directory for each image. Its length depends only on the sizes of the values. */
export function encodeDirectories(images: Tags[], isBig: boolean): Uint8Array {
  const wordBytes = isBig ? 8 : 4;
  const word = (value: number): Uint8Array => bytesOf(BigUint64Array.of(BigInt(value))).subarray(0, wordBytes);
  const short = (...values: number[]): Uint8Array => bytesOf(Uint16Array.from(values));
  const pieces = [isBig ? short(0x4949, 43, 8, 0) : short(0x4949, 42), word(2 * wordBytes)];
  let end = 2 * wordBytes;
  for (const [index, tags] of images.entries()) {
    // Whole-number keys come in rising order, as TIFF wants its tags.
    const entries = Object.entries(tags).flatMap(([tag, value]) => (value ? [{ tag: Number(tag), value }] : []));
    const count = isBig ? word(entries.length) : short(entries.length);
    const overflow: Uint8Array[] = [];
    pieces.push(count);
    end += count.length + entries.length * (4 + 2 * wordBytes) + wordBytes;
    for (const { tag, value } of entries) {
      const values = typeof value === 'string' ? new TextEncoder().encode(`${value}\0`) : value;
      const padded = new Uint8Array(wordBytes * Math.ceil(values.byteLength / wordBytes));
      padded.set(bytesOf(values));
      pieces.push(short(tag, typeOf(value)), word(values.length), padded.length > wordBytes ? word(end) : padded);
      if (padded.length <= wordBytes) continue;
      overflow.push(padded);
      end += padded.length;
    }
    pieces.push(word(index + 1 < images.length ? end : 0), ...overflow);
  }
  return joinBytes(pieces);
}
