import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Job, type JobOptions } from '../../core/job.ts';
import { crewSizeFor, remoteCrew } from '../worker/remote-crew.ts';
import type { FileStore } from './file-store.ts';
import type { TaskThreads } from './task-threads.ts';

/** The build puts it beside the entry scripts, and this code in one of them or in their folder of chunks. */
const SCRIPT = ['./', '../'].map((folder) => new URL(`${folder}task-thread.js`, import.meta.url)).find(existsSync);

/** Gives `work` a job with a crew of threads. Where their script is missing, as after another bundler, it has none. */
export async function withThreadedJob<T>(
  options: JobOptions & { store: FileStore },
  work: (job: Job) => Promise<T>,
): Promise<T> {
  const size = crewSizeFor(Number(process.env.MESHWRIGHT_THREADS) || availableParallelism());
  let threads: Promise<TaskThreads> | undefined;
  const crew =
    SCRIPT &&
    remoteCrew(size, async (call) => {
      threads ??= import('./task-threads.ts').then(({ TaskThreads }) => new TaskThreads(options.store, SCRIPT, size));
      return (await threads).run(call);
    });
  try {
    return await work(new Job({ ...options, crew }));
  } finally {
    await (await threads)?.close();
  }
}
