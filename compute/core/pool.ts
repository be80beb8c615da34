import type { Job } from './job.ts';

export interface TaskCall {
  task: string;
  /** The user's file that it reads. A store task has none, and is given no way to open one. */
  path?: string;
  args: unknown;
}

/** Bytes of an open file or a blob, from `start` on, that any thread of the process can find. */
export type SharedFile = ({ descriptor: number } | { blob: string }) & { start: number };

/** The file that a loop reads. */
export interface LoopFile {
  /** Fills all of `into`, or fails. */
  read(offset: number, into: Uint8Array): Promise<void>;
  /** Without this, only the thread that has the file can read it. */
  readonly shared?: SharedFile;
}

/** One thread's part in a `parallelFor`. It takes ranges until none is left. */
export interface LoopCall {
  loop: string;
  args: unknown;
  count: number;
  grain: number;
  /** In shared memory: the index of the next range that no thread has taken. */
  next: Int32Array;
  file?: SharedFile;
}

/** The index and the result of each range that a thread took. */
export type LoopResults = [number, unknown][];

/** The workers that a host lends to a job. */
export interface Pool {
  /** How many of them work at once. */
  size: number;
  /** As in the desktop's GPU worker. */
  loopsLackStore?: boolean;
  run(job: Job, call: TaskCall): Promise<unknown>;
  /** Starts workers ahead of their tasks, where they are not running already. */
  warmUp?(count: number): void;
  /** Runs on a thread that shares the job's memory. */
  join(job: Job, call: LoopCall): Promise<LoopResults>;
}
