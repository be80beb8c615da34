import { dataViewOf } from '../../core/scalars.ts';
import type { ByteSink } from '../io/files.ts';
import { CHECKSUM_BYTES, checksum } from './pages.ts';

export const PAGE_BYTES = 1024;
const DATA_BYTES = PAGE_BYTES - CHECKSUM_BYTES;
const BUFFER_PAGES = 1024;

/** Writes bytes as E57's pages, each ending in its checksum. */
export class PageWriter {
  /** How many bytes were appended. */
  length = 0;
  /** Depends on every page that is finished. */
  digest = 0;
  private readonly buffer = new Uint8Array(BUFFER_PAGES * PAGE_BYTES);
  private firstPage: Uint8Array | undefined;
  private flushed = 0;

  constructor(private readonly sink: ByteSink) {}

  /** The place in the file of the byte that is appended next, or `ahead` bytes later. */
  physical(ahead = 0): number {
    const logical = this.length + ahead;
    return logical + CHECKSUM_BYTES * Math.floor(logical / DATA_BYTES);
  }

  async append(bytes: Uint8Array): Promise<void> {
    for (let at = 0; at < bytes.length; ) {
      const piece = bytes.subarray(at, at + DATA_BYTES - (this.length % DATA_BYTES));
      const place = this.physical() - this.flushed;
      this.buffer.set(piece, place);
      at += piece.length;
      this.length += piece.length;
      if (this.length % DATA_BYTES > 0) continue;
      const start = place - (place % PAGE_BYTES);
      this.digest = Math.imul(this.digest, 31) ^ seal(this.buffer.subarray(start, start + PAGE_BYTES));
      if (start + PAGE_BYTES === this.buffer.length) await this.flush();
    }
  }

  /** Fills the last page, and puts what `headerFor` gives for the file's size in place of the first bytes. */
  async finish(headerFor: (size: number) => Uint8Array): Promise<void> {
    await this.append(new Uint8Array((DATA_BYTES - (this.length % DATA_BYTES)) % DATA_BYTES));
    const page = await this.flush();
    page.set(headerFor(this.flushed));
    seal(page);
    await this.sink.patch(0, page);
  }

  /** Returns the file's first page. */
  private async flush(): Promise<Uint8Array> {
    this.firstPage ??= this.buffer.slice(0, PAGE_BYTES);
    await this.sink.append(this.buffer.slice(0, this.physical() - this.flushed));
    this.flushed = this.physical();
    return this.firstPage;
  }
}

function seal(page: Uint8Array): number {
  const sum = checksum(new Int32Array(page.buffer, page.byteOffset, PAGE_BYTES / 4), 0, DATA_BYTES / 4);
  dataViewOf(page).setInt32(DATA_BYTES, sum);
  return sum;
}
