import type { Job } from '../core/job.ts';

/** One of a stream of pieces of work that needs only the store. `args` and the result are copied between threads. */
export interface StoreTask<Args = never, Result = unknown> {
  name: string;
  /** Its library makes code from text, which the desktop's GPU worker forbids, so it goes to any pool that there is. */
  needsEval?: boolean;
  load: () => Promise<(job: Job, args: Args) => Promise<Result>>;
}

/** Each worker has a task waiting, so that none idles while an earlier result is awaited. */
const TASKS_PER_WORKER = 2;

/** As many workers as the job's budget has room for, if each takes `bytes`. */
export function workersFor(job: Job, bytes: number): number {
  return Math.floor(job.memoryBudget / bytes);
}

/**
 * Runs a task for each of `list`, at most `workers` at once, and yields the results in the list's order. With no pool, or
 * one worker, it runs on this thread. A task should take about a second at most, since its own progress is not shown.
 */
export async function* inOrder<Args, Result>(
  job: Job,
  task: StoreTask<Args, Result>,
  list: Iterable<Args> | AsyncIterable<Args>,
  workers: number,
): AsyncGenerator<Result> {
  const { pool } = job;
  if (!pool || (Math.min(workers, pool.size) < 2 && !task.needsEval)) {
    const run = await task.load();
    for await (const args of list) yield await run(job, args);
    return;
  }
  const most = workers < pool.size ? workers : TASKS_PER_WORKER * pool.size;
  const pending: Promise<Result>[] = [];
  try {
    for await (const args of list) {
      const result = pool.run(job, { task: task.name, args }) as Promise<Result>;
      // A failure is raised in its turn.
      result.catch(() => undefined);
      if (pending.push(result) >= most) yield await (pending.shift() as Promise<Result>);
    }
    while (pending.length > 0) yield await (pending.shift() as Promise<Result>);
  } finally {
    await Promise.allSettled(pending);
  }
}
