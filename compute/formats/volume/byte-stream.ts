import { type ByteSource, cutShort } from '../io/files.ts';
import { Gunzip, type Wrapping } from '../io/gunzip.ts';

/** Deflate can do no better. */
const MAX_GZIP_RATIO = 1032;

/** Bytes that are cheapest to read from start to end. `size` may be only an upper limit. */
export interface ByteStream extends ByteSource {
  /** Reads on to the end, where gzip keeps its checksum. */
  verify?(): Promise<void>;
}

/**
 * Inflates as it is read, and starts again for a read that goes back. A segmentation is mostly zeros, and shrinks
 * far more than `unwrap` allows; here nothing is copied to disk, and the volume's header limits what is read.
 */
export class GzipStream implements ByteStream {
  readonly size: number;
  private reader: Gunzip | undefined;
  private piece: Uint8Array = new Uint8Array(0);
  private pieceOffset = 0;

  constructor(
    private readonly source: ByteSource,
    private readonly wrapping?: Wrapping,
  ) {
    this.size = MAX_GZIP_RATIO * source.size;
  }

  async read(offset: number, into: Uint8Array): Promise<void> {
    if (!this.reader || offset < this.pieceOffset) await this.restart();
    for (let done = 0; done < into.length; ) {
      const part = this.piece.subarray(offset + done - this.pieceOffset, offset + into.length - this.pieceOffset);
      into.set(part, done);
      done += part.length;
      if (done < into.length && !(await this.nextPiece())) throw cutShort('it holds fewer voxels than its header says');
    }
  }

  /** Data that goes on long after the volume is left unchecked. */
  async verify(): Promise<void> {
    if (await this.nextPiece()) await this.nextPiece();
  }

  private async nextPiece(): Promise<boolean> {
    const next = await this.reader?.next();
    this.pieceOffset += this.piece.length;
    this.piece = next ?? new Uint8Array(0);
    return next !== undefined;
  }

  private async restart(): Promise<void> {
    await this.reader?.cancel();
    this.reader = new Gunzip(this.source, this.wrapping);
    this.piece = new Uint8Array(0);
    this.pieceOffset = 0;
  }
}
