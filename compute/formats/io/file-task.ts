import type { Job } from '../../core/job.ts';
import type { FileSystem } from './files.ts';

/**
 * Work on the user's files. A tool cannot do it itself, because the desktop's GPU worker has no file access. The
 * host runs several tasks at once on other threads, so `args` and the result are JSON, with bulk data in the store.
 */
export interface FileTask<Args = never, Result = unknown> {
  name: string;
  load: () => Promise<(job: Job, files: FileSystem, path: string, args: Args) => Promise<Result>>;
}

/** `path` is one of the tool's `file` or `folder` parameters, or lies inside one. */
export type TaskRunner = <Args, Result>(task: FileTask<Args, Result>, path: string, args: Args) => Promise<Result>;
