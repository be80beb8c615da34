import type { Job } from '../core/job.ts';
import type { FileSystem } from '../formats/io/files.ts';
import type { TaskRunner } from './declaration.ts';

/** Runs tasks on the calling thread. */
export function tasksInPlace(job: Job, files: FileSystem): TaskRunner {
  return async (task, path, args) => (await task.load())(job, files, path, args);
}
