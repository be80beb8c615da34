import { InputError } from '../../core/errors.ts';
import { type ByteSource, readRange } from './files.ts';

/** Small, because all that a few pieces expand to may be held in memory at once. */
const PIECE_BYTES = 16_384;

/** "deflate" is zlib's wrapping. */
export type Wrapping = 'gzip' | 'deflate';

/**
 * Inflates gzip, taking input only while output is waited for. A piped stream would not do: under Node its queues
 * are thousands of pieces long, so it reads and inflates hundreds of megabytes ahead.
 */
export class Gunzip {
  /** How much of the source has been taken. */
  offset = 0;
  private readonly input: WritableStreamDefaultWriter<BufferSource>;
  private readonly output: ReadableStreamDefaultReader<Uint8Array>;
  /** Settles once the last piece of input is taken. Absent after the end. */
  private fed: Promise<void> | undefined = Promise.resolve();

  constructor(
    private readonly source: ByteSource,
    private readonly wrapping: Wrapping = 'gzip',
  ) {
    const { writable, readable } = new DecompressionStream(wrapping);
    [this.input, this.output] = [writable.getWriter(), readable.getReader()];
  }

  /** Undefined at the end. */
  async next(): Promise<Uint8Array | undefined> {
    let isWaiting = true;
    const read = this.output.read();
    const stopWaiting = (): void => {
      isWaiting = false;
    };
    const arrived = read.then(stopWaiting, stopWaiting);
    while (isWaiting && this.fed) {
      await Promise.race([arrived, this.fed]);
      if (isWaiting) await this.feed();
    }
    const { value } = await read.catch(() => {
      throw new InputError(`the ${this.wrapping} data is damaged or cut short`);
    });
    return value;
  }

  cancel(): Promise<void> {
    return this.output.cancel().catch(() => undefined);
  }

  /** A fault in the data reaches the output too, so it is ignored here. */
  private async feed(): Promise<void> {
    if (this.offset >= this.source.size) {
      this.fed = undefined;
      this.input.close().catch(() => undefined);
      return;
    }
    const piece = await readRange(this.source, this.offset, PIECE_BYTES);
    this.offset += piece.length;
    this.fed = this.input.write(piece as BufferSource).catch(() => undefined);
  }
}
