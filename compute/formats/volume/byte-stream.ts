import { InputError } from '../../core/errors.ts';
import { type ByteSource, cutShort, readRange } from '../io/files.ts';

/** Small, because all that one piece expands to may be held in memory at once. */
const GZIP_PIECE_BYTES = 16_384;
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
  private reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  private piece: Uint8Array = new Uint8Array(0);
  private pieceOffset = 0;

  constructor(private readonly source: ByteSource) {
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

  /** Data that goes on long after the volume, as a time series does, is left unchecked. */
  async verify(): Promise<void> {
    if (await this.nextPiece()) await this.nextPiece();
  }

  private async nextPiece(): Promise<boolean> {
    const next = await this.reader?.read().catch(() => {
      throw new InputError('the gzip data is damaged or cut short');
    });
    this.pieceOffset += this.piece.length;
    this.piece = next?.value ?? new Uint8Array(0);
    return next?.done === false;
  }

  private async restart(): Promise<void> {
    await this.reader?.cancel().catch(() => undefined);
    const { source } = this;
    let offset = 0;
    const compressed = new ReadableStream<BufferSource>({
      async pull(controller): Promise<void> {
        if (offset >= source.size) return controller.close();
        controller.enqueue((await readRange(source, offset, GZIP_PIECE_BYTES)) as BufferSource);
        offset += GZIP_PIECE_BYTES;
      },
    });
    this.reader = compressed.pipeThrough(new DecompressionStream('gzip')).getReader();
    this.piece = new Uint8Array(0);
    this.pieceOffset = 0;
  }
}
