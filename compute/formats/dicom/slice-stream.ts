import { describeError, InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { asNumbers, isFloat, MEGABYTE, type NumberArray, type NumberType, SCALAR_BYTES } from '../../core/scalars.ts';
import { parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import type { OpenFile } from '../io/files.ts';
import type { ByteStream } from '../volume/byte-stream.ts';
import { DECODE_FRAMES, type EncodedFrame } from './decode-frames.loop.ts';
import { type FrameReader, frameReaderOf } from './frames.ts';
import type { DicomImage, ImageFile } from './images.ts';
import { storedTypeOf } from './pixel-format.ts';

const MAX_BATCH_BYTES = 32 * MEGABYTE;

/** A series as the samples of one volume, read a plane at a time. Slices are decoded in batches, on all cores. */
export class SliceStream implements ByteStream {
  readonly size: number;
  readonly type: NumberType;
  /** Absent where the values need none, or each slice has its own and the samples are scaled already. */
  readonly scaling: DicomImage['scaling'] | undefined;
  private readonly isScaledHere: boolean;
  private readonly pixelCount: number;
  private readonly batchSize: number;
  // Other threads let go of shared memory late, so every batch uses the same.
  private encoded: Uint8Array = sharedArray(Uint8Array, 0);
  private values: NumberArray | undefined;
  private batch = { first: 0, end: 0 };
  private last: { file: ImageFile; read: FrameReader } | undefined;

  /** `planes` are those of a `Stack`. */
  constructor(
    private readonly job: Job,
    private readonly open: (path: string) => Promise<OpenFile>,
    private readonly images: DicomImage[],
    private readonly planes: number[],
  ) {
    const [{ file, scaling }] = images;
    const storedType = storedTypeOf(file.format);
    this.isScaledHere = images.some(
      ({ file: { format }, scaling: { scale, offset } }) =>
        scale !== scaling.scale || offset !== scaling.offset || storedTypeOf(format) !== storedType,
    );
    this.type = this.isScaledHere ? 'float32' : storedType;
    this.scaling = this.isScaledHere || (scaling.scale === 1 && scaling.offset === 0) ? undefined : scaling;
    this.pixelCount = file.format.columns * file.format.rows;
    const planeBytes = this.pixelCount * SCALAR_BYTES[this.type];
    this.size = planeBytes * planes.length;
    const affordable = Math.floor(Math.min(MAX_BATCH_BYTES, job.memoryBudget / 8) / planeBytes);
    this.batchSize = Math.min(images.length, Math.max(2, affordable));
  }

  /** Refuses a header that claims more pixels than there are, before memory is set aside for whole batches. */
  checkFirstSlice(): Promise<void> {
    return this.decode(0, 1, this.roomFor(1));
  }

  async read(offset: number, into: Uint8Array): Promise<void> {
    const place = this.planes[offset / into.length];
    const [below, above] = [Math.floor(place), Math.ceil(place)];
    if (below < this.batch.first || above >= this.batch.end) await this.decodeFrom(below);
    const [plane, low, high] = [asNumbers(this.type, into), this.slice(below), this.slice(above)];
    if (below === above) return plane.set(low);
    const [weight, isWhole] = [place - below, !isFloat(this.type)];
    for (let at = 0; at < plane.length; at++) {
      const value = low[at] + weight * (high[at] - low[at]);
      plane[at] = isWhole ? Math.round(value) : value;
    }
  }

  private slice(index: number): NumberArray {
    const start = (index - this.batch.first) * this.pixelCount;
    return (this.values as NumberArray).subarray(start, start + this.pixelCount);
  }

  private async decodeFrom(first: number): Promise<void> {
    const end = Math.min(this.images.length, first + this.batchSize);
    this.values ??= this.roomFor(this.batchSize);
    await this.decode(first, end, this.values);
    this.batch = { first, end };
  }

  private roomFor(slices: number): NumberArray {
    return asNumbers(this.type, sharedArray(Uint8Array, slices * this.pixelCount * SCALAR_BYTES[this.type]));
  }

  private async decode(first: number, end: number, values: NumberArray): Promise<void> {
    const frames: EncodedFrame[] = [];
    for (let index = first; index < end; index++) frames.push(await this.load(index, frames.at(-1)?.end ?? 0));
    const done = first / this.images.length;
    await parallelFor(
      this.job,
      DECODE_FRAMES,
      frames.length,
      { encoded: this.encoded, frames, values },
      {
        stage: 'Reading',
        progress: [done, done],
        grain: 1,
      },
    );
  }

  /** Puts a slice's bytes in `encoded`. A message gives its number and not its path, which may name the patient. */
  private async load(index: number, start: number): Promise<EncodedFrame> {
    const { file, frame, scaling } = this.images[index];
    const name = this.images.length > 1 ? `slice ${index + 1} of ${this.images.length}` : 'its image';
    try {
      const { coding } = file.format;
      if (!coding) throw new InputError('its kind of compression is not read; ask for an uncompressed export');
      const bytes = await this.bytesOf(file, frame);
      const end = start + bytes.length;
      if (end > this.encoded.length) {
        const earlier = this.encoded.subarray(0, start);
        this.encoded = sharedArray(Uint8Array, 2 * end);
        this.encoded.set(earlier);
      }
      this.encoded.set(bytes, start);
      return {
        start,
        end,
        format: { ...file.format, coding },
        name,
        ...(this.isScaledHere ? scaling : { scale: 1, offset: 0 }),
      };
    } catch (error) {
      throw new InputError(`${name}: ${describeError(error)}`);
    }
  }

  private async bytesOf(file: ImageFile, frame: number): Promise<Uint8Array> {
    const source = await this.open(file.path);
    try {
      if (this.last?.file !== file) this.last = { file, read: await frameReaderOf(source, file) };
      return await this.last.read(source, frame);
    } finally {
      source.close();
    }
  }
}
