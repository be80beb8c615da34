import { Job, type JobOptions } from '../../core/job.ts';
import { JobThreads } from '../worker/job-threads.ts';
import { remotePool } from '../worker/remote-workers.ts';
import type { FileStore } from './file-store.ts';
import { nodePoolSize, nodeThreads } from './node-threads.ts';

/** Gives `work` a job whose tasks and loops run on one pool of threads. */
export async function withThreadedJob<T>(
  options: JobOptions & { store: FileStore },
  work: (job: Job) => Promise<T>,
  { size = nodePoolSize(), script }: { size?: number; script?: URL } = {},
): Promise<T> {
  const start = nodeThreads(options.store.folder, script);
  const threads = start && new JobThreads(size, options.store.scope, start);
  const pool = threads && {
    ...remotePool(size, threads, (call) => threads.run({ ...call, kind: 'task' })),
    warmUp: (count: number) => threads.warmUp(count),
  };
  try {
    return await work(new Job({ ...options, pool }));
  } finally {
    await threads?.close();
    options.store.files.close();
  }
}
