import { InputError } from '../../core/errors.ts';
import { dataViewOf, MEGABYTE } from '../../core/scalars.ts';
import { grouped } from '../../core/wording.ts';
import { type ByteSource, cutShort, readRange } from '../io/files.ts';

export const CHECKSUM_BYTES = 4;
export const HEADER_BYTES = 48;
export const MAX_XML_BYTES = 64 * MEGABYTE;

/** Four tables for CRC-32C, to take a word at each step. */
const CRC = new Int32Array(1024);
for (let entry = 0; entry < CRC.length; entry++) {
  let crc = entry < 256 ? entry : CRC[entry - 256];
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  CRC[entry] = crc;
}

export function checksum(words: Int32Array, first: number, end: number): number {
  let crc = -1;
  for (let at = first; at < end; at++) {
    crc ^= words[at];
    crc = CRC[768 + (crc & 255)] ^ CRC[512 + ((crc >>> 8) & 255)] ^ CRC[256 + ((crc >>> 16) & 255)] ^ CRC[crc >>> 24];
  }
  return ~crc;
}

/** An E57 file without the checksum that ends each of its pages. Every page that is read is checked. */
export class Pages implements ByteSource {
  readonly size: number;
  private readonly dataBytes: number;

  constructor(
    private readonly file: ByteSource,
    private readonly pageBytes: number,
  ) {
    this.dataBytes = pageBytes - CHECKSUM_BYTES;
    this.size = Math.floor(file.size / pageBytes) * this.dataBytes;
  }

  /** The offsets that a file gives count its checksums. */
  logical(physical: number): number {
    return physical - CHECKSUM_BYTES * Math.floor(physical / this.pageBytes);
  }

  async read(offset: number, into: Uint8Array): Promise<void> {
    if (!(offset >= 0 && offset + into.length <= this.size)) throw cutShort('part of its data lies past its end');
    const { pageBytes, dataBytes } = this;
    const first = Math.floor(offset / dataBytes);
    const count = Math.ceil((offset + into.length) / dataBytes) - first;
    const bytes = await readRange(this.file, first * pageBytes, count * pageBytes);
    const [words, view] = [new Int32Array(bytes.buffer), dataViewOf(bytes)];
    for (let page = 0; page < count; page++) {
      const start = page * pageBytes;
      if (checksum(words, start / 4, (start + dataBytes) / 4) !== view.getInt32(start + dataBytes)) {
        throw new InputError(
          `the file is damaged: the page at byte ${grouped(first * pageBytes + start)} fails its checksum`,
        );
      }
      bytes.copyWithin(page * dataBytes, start, start + dataBytes);
    }
    const skipped = offset - first * dataBytes;
    into.set(bytes.subarray(skipped, skipped + into.length));
  }
}
