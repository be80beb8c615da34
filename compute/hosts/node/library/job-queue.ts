import { CancelledError, UsageError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { blobsIn } from '../../../core/store.ts';
import type { Model } from '../../../geometry/layer.ts';
import { FileStore } from '../file-store.ts';
import { createScratchFolder, removeFolder } from '../folders.ts';
import { withThreadedJob } from '../threaded-job.ts';
import type { Control } from './api.d.ts';

/** A session's scratch folder, and its jobs in turn: a device and the readers' buffers serve one at a time. */
export class JobQueue {
  private readonly folder = createScratchFolder();
  private last: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  constructor(private readonly memoryMb: number) {}

  /** Whatever the job stores is removed when it ends, but for the models that it passes to `keep`. */
  add<T>(work: (job: Job, keep: (model: Model) => void) => Promise<T>, control: Control = {}): Promise<T> {
    if (this.isClosed) return Promise.reject(new UsageError('the session is closed'));
    const { signal, onProgress } = control;
    const outcome = this.last.then(async () => {
      if (signal?.aborted) throw new CancelledError();
      const store = new FileStore(this.folder);
      const kept: Model[] = [];
      try {
        return await withThreadedJob({ store, memoryMb: this.memoryMb, signal, onProgress }, (job) =>
          work(job, (model) => kept.push(model)),
        );
      } finally {
        await store.sweep(blobsIn(kept).map(({ blob }) => blob));
      }
    });
    this.last = outcome.catch(() => undefined);
    return outcome;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.last;
    removeFolder(this.folder);
  }
}
