import type { Job } from '../../core/job.ts';
import { asNumbers } from '../../core/scalars.ts';
import type { TaskRunner } from '../../formats/io/file-task.ts';
import { type PhotoPixels, rasterBytes } from '../../formats/photos/photo.ts';
import type { Photo } from './photo-set.ts';
import { type DecodedPhoto, decodePhoto } from './tasks.ts';

const MAX_DECODING = 4;
const DECODING_FRACTION = 0.5;
/** A decoder holds about this many copies of its photo. */
const DECODER_COPIES = 3;

/** Has photos decoded into the store ahead of their use, a few at a time, and loads them into shared memory. */
export class PhotoQueue {
  private readonly started = new Map<Photo, Promise<DecodedPhoto>>();
  /** Shared memory is freed only when every thread has collected it, so it is used again instead. */
  private spares: ArrayBufferLike[] = [];
  private readonly inFlight: number;

  constructor(
    private readonly job: Job,
    private readonly runTask: TaskRunner,
    photos: Photo[],
  ) {
    const largest = photos.reduce((most, { header }) => Math.max(most, rasterBytes(header)), 0);
    const fitting = Math.floor((DECODING_FRACTION * job.memoryBudget) / (DECODER_COPIES * largest));
    this.inFlight = Math.max(1, Math.min(MAX_DECODING, fitting));
  }

  /** The first photo of `queue`, or what is wrong with it. Those after it are the next to be asked for. */
  async take(queue: Photo[]): Promise<PhotoPixels | { problem: string }> {
    for (const photo of queue.slice(0, this.inFlight)) {
      if (this.started.has(photo)) continue;
      const { path, orientation, header } = photo;
      const decoding = this.runTask(decodePhoto, path, { orientation, thermal: header.conditions });
      // A failure is met when the photo is taken.
      decoding.catch(() => undefined);
      this.started.set(photo, decoding);
    }
    const decoded = await (this.started.get(queue[0]) as Promise<DecodedPhoto>);
    this.started.delete(queue[0]);
    if ('problem' in decoded) return decoded;
    const { blob, bytes } = decoded.samples;
    this.spares = this.spares.filter(({ byteLength }) => byteLength >= bytes);
    const loaded = new Uint8Array(this.spares.pop() ?? new SharedArrayBuffer(bytes), 0, bytes);
    await this.job.store.read(blob, 0, loaded);
    await this.job.store.remove(blob);
    return { ...decoded, samples: asNumbers(queue[0].header.type, loaded) };
  }

  /** For a raster that will not be read again. */
  giveBack({ samples }: PhotoPixels): void {
    this.spares.push(samples.buffer);
  }

  /** Waits for whatever is still being decoded, so that nothing outlives a job that failed. */
  async settle(): Promise<void> {
    this.spares = [];
    await Promise.allSettled(this.started.values());
  }
}
