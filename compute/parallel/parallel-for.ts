import type { Job } from '../core/job.ts';
import type { LoopCall, LoopFile, LoopResults } from '../core/pool.ts';
import type { Store } from '../core/store.ts';
import { sharedArray } from './shared-arrays.ts';

/** Does the items from `first` up to `end`. It writes only what belongs to them, or uses `Atomics`. */
export type LoopBody<Result> = (first: number, end: number) => Result | Promise<Result>;

export type LoopStore = Pick<Store, 'read' | 'write' | 'remove'>;

export interface Loop<Args = never, Result = unknown> {
  name: string;
  /**
   * Runs once on each thread, so scratch space that it makes is that thread's own. The threads of the desktop's GPU
   * worker have no `store`, so a loop that may run there says that it `usesStore`.
   */
  prepare(args: Args, store: LoopStore, file?: LoopFile): LoopBody<Result> | Promise<LoopBody<Result>>;
}

/**
 * Threads find a loop by its name, so export it from a file `NAME.loop.ts`, and name it `NAME` or `NAME:PART`.
 * Its arguments are plain data, with every typed array in shared memory.
 */
export function defineLoop<Args, Result>(name: string, prepare: Loop<Args, Result>['prepare']): Loop<Args, Result> {
  return { name, prepare };
}

export interface LoopOptions {
  /** Shown as the job's progress. */
  stage: string;
  /** Where the loop lies within the stage, if it is not the whole of it. */
  progress?: [from: number, to: number];
  /** Items in each range: a few milliseconds' work. Results never depend on the threads, but may depend on this. */
  grain?: number;
  /** Whether one range is worth a thread's start, so that the others are called at once. */
  isLong?: boolean;
  /** The most threads that may take part, the caller's among them. */
  threads?: number;
  /** Keeps the loop on the caller's thread where the others have no store. */
  usesStore?: boolean;
  /** For `prepare`. The loop stays on the caller's thread unless the file is shared. */
  file?: LoopFile;
}

const USUAL_RANGES = 256;
/** Starting a thread takes about this long, so a loop that looks shorter runs on the caller's alone. */
const LEAST_SHARED_MS = 15;

/**
 * Runs `loop` over `count` items on every core, and returns each range's result in order. The calling thread takes
 * ranges too, so it never waits for another to start.
 */
export async function parallelFor<Args, Result>(
  job: Job,
  loop: Loop<Args, Result>,
  count: number,
  args: Args,
  {
    stage,
    progress: [from, to] = [0, 1],
    grain = Math.ceil(count / USUAL_RANGES),
    isLong,
    threads = Infinity,
    usesStore,
    file,
  }: LoopOptions,
): Promise<Result[]> {
  if (count === 0) return [];
  checkShared(loop.name, args);
  const ranges = Math.ceil(count / grain);
  const call: LoopCall = { loop: loop.name, args, count, grain, next: sharedArray(Int32Array, 1), file: file?.shared };
  const results = new Array<Result>(ranges);
  let missing = ranges;
  const keep = ([index, result]: LoopResults[number]): void => {
    results[index] = result as Result;
    missing--;
  };

  const helpers = new Set<Promise<void>>();
  const callHelpers = ({ pool }: Job): void => {
    if ((usesStore && pool?.loopsLackStore) || (file && !file.shared)) return;
    for (let thread = 1; pool && thread < Math.min(pool.size, threads, missing); thread++) {
      const helper = pool.join(job, call).then((taken) => {
        taken.forEach(keep);
        helpers.delete(helper);
      });
      // A failure is raised below; one after the loop has ended is of a thread that took nothing.
      helper.catch(() => Atomics.store(call.next, 0, ranges));
      helpers.add(helper);
    }
  };
  try {
    const start = performance.now();
    let isShared = isLong;
    if (isLong) callHelpers(job);
    for await (const taken of takeRanges(loop, call, job.store, file)) {
      keep(taken);
      if (!isShared && ((performance.now() - start) * missing) / (ranges - missing) > LEAST_SHARED_MS) {
        isShared = true;
        callHelpers(job);
      }
      await job.advance(stage, from + ((to - from) * taken[0]) / ranges);
    }
    while (missing > 0) await Promise.race(helpers);
    return results;
  } finally {
    Atomics.store(call.next, 0, ranges);
  }
}

/** Runs a loop of one item on another thread, so that the caller can do other work. Undefined if there is no other core. */
export function onOtherThread<Args, Result>(
  job: Job,
  loop: Loop<Args, Result>,
  args: Args,
): Promise<Result> | undefined {
  if (!job.pool || job.pool.size < 2) return undefined;
  checkShared(loop.name, args);
  const call: LoopCall = { loop: loop.name, args, count: 1, grain: 1, next: sharedArray(Int32Array, 1) };
  const result = job.pool.join(job, call).then(([[, value]]) => value as Result);
  // A failure is raised when the caller comes to wait for it.
  result.catch(() => undefined);
  return result;
}

/** What every thread of a loop does, the caller's too. */
export async function* takeRanges(
  loop: Loop,
  { args, count, grain, next }: LoopCall,
  store: Store,
  file?: LoopFile,
): AsyncGenerator<LoopResults[number]> {
  if (Atomics.load(next, 0) * grain >= count) return;
  const body = await loop.prepare(args as never, store, file);
  for (let index = Atomics.add(next, 0, 1); index * grain < count; index = Atomics.add(next, 0, 1))
    yield [index, await body(index * grain, Math.min(count, (index + 1) * grain))];
}

/** Another thread would get a copy of an array that is not shared, and what it wrote there would be lost. */
function checkShared(name: string, value: unknown): void {
  if (typeof value === 'function') throw new Error(`the loop ${name} was given a function`);
  if (typeof value !== 'object' || value === null) return;
  if (!ArrayBuffer.isView(value)) for (const child of Object.values(value)) checkShared(name, child);
  else if (!(value.buffer instanceof SharedArrayBuffer))
    throw new Error(`the loop ${name} was given an array that is not in shared memory`);
}
