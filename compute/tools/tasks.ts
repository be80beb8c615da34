import type { Job } from '../core/job.ts';
import type { TaskRunner } from '../formats/io/file-task.ts';
import type { FileSystem } from '../formats/io/files.ts';

/** Runs tasks on the calling thread. */
export function tasksInPlace(job: Job, files: FileSystem): TaskRunner {
  return async (task, path, args) => (await task.load())(job, files, path, args);
}

export function tasksOnPool(job: Job): TaskRunner {
  return ({ name }, path, args) => {
    if (!job.pool) throw new Error('this tool reads files, so it must be given a pool or a task runner');
    return job.pool.run(job, { task: name, path, args }) as Promise<never>;
  };
}
