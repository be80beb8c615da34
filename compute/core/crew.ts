import type { Job } from './job.ts';

/** Work that needs only the store, and so can run on any thread. `args` and the result are JSON. */
export interface StoreTask<Args = never, Result = unknown> {
  name: string;
  load: () => Promise<(job: Job, args: Args) => Promise<Result>>;
}

export interface TaskCall {
  task: string;
  /** The user's file that it reads. A store task has none, and is given no way to open one. */
  path?: string;
  args: unknown;
}

/** The other threads or processes that a host lends to a job. */
export interface Crew {
  /** How many tasks it runs at once. */
  size: number;
  run(job: Job, call: TaskCall): Promise<unknown>;
}

/** Each hand has a task waiting, so that none idles while an earlier result is awaited. */
const TASKS_PER_HAND = 2;

/** As many hands as the job's budget has room for, if each takes `bytes`. */
export function handsFor(job: Job, bytes: number): number {
  return Math.floor(job.memoryBudget / bytes);
}

/**
 * Runs a task for each of `list`, at most `hands` at once, and yields the results in the list's order. With no crew, or
 * one hand, it runs on this thread. A task should take about a second at most, since its own progress is not shown.
 */
export async function* inOrder<Args, Result>(
  job: Job,
  task: StoreTask<Args, Result>,
  list: Iterable<Args> | AsyncIterable<Args>,
  hands: number,
): AsyncGenerator<Result> {
  const { crew } = job;
  if (!crew || Math.min(hands, crew.size) < 2) {
    const run = await task.load();
    for await (const args of list) yield await run(job, args);
    return;
  }
  const most = hands < crew.size ? hands : TASKS_PER_HAND * crew.size;
  const pending: Promise<Result>[] = [];
  try {
    for await (const args of list) {
      const result = crew.run(job, { task: task.name, args }) as Promise<Result>;
      // A failure is raised in its turn.
      result.catch(() => undefined);
      if (pending.push(result) >= most) yield await (pending.shift() as Promise<Result>);
    }
    while (pending.length > 0) yield await (pending.shift() as Promise<Result>);
  } finally {
    await Promise.allSettled(pending);
  }
}
