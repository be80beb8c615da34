import type { Job } from './job.ts';

export interface TaskCall {
  task: string;
  /** The user's file that it reads. A store task has none, and is given no way to open one. */
  path?: string;
  args: unknown;
}

/** One thread's part in a `parallelFor`. It takes ranges until none is left. */
export interface LoopCall {
  loop: string;
  args: unknown;
  count: number;
  grain: number;
  /** In shared memory: the index of the next range that no thread has taken. */
  next: Int32Array;
}

/** The index and the result of each range that a thread took. */
export type LoopResults = [number, unknown][];

/** The workers that a host lends to a job. */
export interface Pool {
  /** How many of them work at once. */
  size: number;
  run(job: Job, call: TaskCall): Promise<unknown>;
  /** Starts workers ahead of their tasks, where they are not running already. */
  warmUp?(count: number): void;
  /** Runs on a thread that shares the job's memory. */
  join(job: Job, call: LoopCall): Promise<LoopResults>;
}
