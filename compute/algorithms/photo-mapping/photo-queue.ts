import { asNumbers } from '../../core/scalars.ts';
import { getBlob, type Store } from '../../core/store.ts';
import type { TaskRunner } from '../../formats/io/file-task.ts';
import type { Raster } from '../../formats/photos/photo.ts';
import type { Photo } from './photo-set.ts';
import { type DecodedPhoto, decodePhoto } from './tasks.ts';

/** Has photos decoded into the store ahead of their use, a few at a time. */
export class PhotoQueue {
  private readonly started = new Map<Photo, Promise<DecodedPhoto>>();

  constructor(
    private readonly store: Store,
    private readonly runTask: TaskRunner,
    private readonly inFlight: number,
  ) {}

  /** The first photo of `queue`, or what is wrong with it. Those after it are the next to be asked for. */
  async take(queue: Photo[]): Promise<Raster | { problem: string }> {
    for (const photo of queue.slice(0, this.inFlight)) {
      if (this.started.has(photo)) continue;
      const decoding = this.runTask(decodePhoto, photo.path, { orientation: photo.orientation });
      // A failure is met when the photo is taken.
      decoding.catch(() => undefined);
      this.started.set(photo, decoding);
    }
    const decoded = await (this.started.get(queue[0]) as Promise<DecodedPhoto>);
    this.started.delete(queue[0]);
    if ('problem' in decoded) return decoded;
    const samples = asNumbers(queue[0].header.type, await getBlob(this.store, decoded.samples, Uint8Array));
    await this.store.remove(decoded.samples.blob);
    return { ...decoded, samples };
  }

  /** Waits for whatever is still being decoded, so that nothing outlives a job that failed. */
  async settle(): Promise<void> {
    await Promise.allSettled(this.started.values());
  }
}
