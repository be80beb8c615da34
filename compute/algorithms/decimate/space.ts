import type { Job } from '../../core/job.ts';
import { parallelFor } from '../../parallel/parallel-for.ts';
import { type ArrayType, sharedArray } from '../../parallel/shared-arrays.ts';
import { createHeap, type Heap, heapArray, markHeap } from '../../parallel/simd.ts';
import { type EntryCall, entryLoop, ownInstances } from './decimate.loop.ts';
import { type DecimateSimd, type ParallelEntries, type SkimEntries, startModule, variableOf } from './simd/module.ts';

type Words = Float32Array | Uint32Array | Int32Array;
type Numbers = Words | Uint16Array | Uint8Array;
type AfterRange<List> = List extends [number, number, ...infer Rest] ? Rest : never;
type RestOf<Entry> = Entry extends (...all: infer List) => unknown ? AfterRange<List> : never;

/** The items of a light loop that take about a millisecond. */
export const LIGHT_GRAIN = 32_768;

const LEAST_SHARED_RANGES = 12;
/** Vertices in a range that skims the triangles. */
const SKIMMED = { least: 2 ** 17, most: 2 ** 21 };
/**
 * Other threads are worth starting for so many triangles. With no core to spare, their start slows the preparation more
 * than they help it, unless the mesh is larger still.
 */
const LEAST_SHARED_TRIANGLES = { usual: 60_000, preparedOnTwoCores: 3_000_000 };

/** Zero for an array that is absent. */
export function at(array: ArrayBufferView | undefined): number {
  return array?.byteOffset ?? 0;
}

/** One job's heap, and its instance of the SIMD module. The heap is used as a stack, so each stage reuses the last one's pages. */
export class DecimateSpace {
  private readonly variables: Record<string, number> = {};
  private readonly scratches: number[];
  /** Until they are started, this thread does every range. */
  private threads = 1;

  private constructor(
    readonly job: Job,
    private readonly heap: Heap,
    readonly simd: DecimateSimd,
    private readonly triangleCount: number,
  ) {
    ownInstances.set(heap, simd);
    const bytes = this.read('SCRATCH_BYTES');
    const [scratch, ...others] = Array.from({ length: 1 + (job.pool?.size ?? 0) }, () =>
      at(this.room(Uint8Array, bytes)),
    );
    this.scratches = others;
    this.bind({ scratch });
  }

  static async open(job: Job, triangleCount: number): Promise<DecimateSpace> {
    const heap = createHeap();
    return new DecimateSpace(job, heap, await startModule(heap), triangleCount);
  }

  /** Starts the other threads, if this stage is worth it. */
  startThreads(stage: 'prepare' | 'collapse'): void {
    const { pool } = this.job;
    const { usual, preparedOnTwoCores } = LEAST_SHARED_TRIANGLES;
    if (!pool || this.triangleCount < (stage === 'prepare' && pool.size <= 2 ? preparedOnTwoCores : usual)) return;
    this.threads = pool.size;
    pool.warmUp?.(pool.size - 1);
  }

  /** An array that holds anything at first. */
  room<T>(type: ArrayType<T>, length: number): T {
    return heapArray(this.heap, type, length);
  }

  /** Every byte is `byte`, so that 255 fills words with `NONE`. */
  filled<T extends Numbers>(type: ArrayType<T>, length: number, byte = 0): T {
    const array = this.room(type, length);
    this.simd.fillBytes(at(array), byte, array.byteLength);
    return array;
  }

  /** It has room for `extra` more items, which hold anything. */
  copy<T extends Numbers>(array: T, extra = 0): T {
    const copy = this.room(array.constructor as unknown as ArrayType<T>, array.length + extra);
    if (isInHeap(array)) this.simd.copyBytes(at(copy), at(array), array.byteLength);
    else copy.set(array);
    return copy;
  }

  /** The array itself if it is in the heap already. */
  inHeap<T extends Numbers>(array: T): T {
    return isInHeap(array) ? array : this.copy(array);
  }

  /** The arrays that `work` cuts are given back when it ends, so it must return none of them. */
  async scoped<T>(work: () => T | Promise<T>): Promise<T> {
    const rewind = markHeap(this.heap);
    const result = await work();
    rewind();
    return result;
  }

  /** The same for work that does not wait. */
  briefly<T>(work: () => T): T {
    const rewind = markHeap(this.heap);
    const result = work();
    rewind();
    return result;
  }

  /** Sets the module's variables by name, on every thread. An array gives its address. */
  bind(values: Record<string, ArrayBufferView | number | boolean | undefined>): void {
    for (const [name, value] of Object.entries(values)) {
      this.variables[name] = typeof value === 'object' ? at(value) : Number(value ?? 0);
      variableOf(this.simd, name).value = this.variables[name];
    }
  }

  read(name: string): number {
    return variableOf(this.simd, name).value;
  }

  /** Calls `work` on one range after another, lets a cancel in between them, and returns the sum of its results. */
  async inTurn(count: number, grain: number, work: (first: number, end: number) => unknown): Promise<number> {
    const { stage, fraction } = this.job.progress;
    let sum = 0;
    for (let first = 0; first < count; first += grain) {
      sum += Number(work(first, Math.min(count, first + grain)) ?? 0);
      await this.job.advance(stage, fraction);
    }
    return sum;
  }

  /** Calls a function of the module on ranges over every core, and returns what each gave. */
  inParallel<Entry extends keyof ParallelEntries>(
    entry: Entry,
    count: number,
    grain: number,
    ...rest: RestOf<ParallelEntries[Entry]>
  ): Promise<number[]> {
    return this.share({ entry, rest }, count, grain);
  }

  /** Returns the sum of the results. Each thread gets one range of vertices, unless that would hold up a cancel. */
  async skim<Entry extends keyof SkimEntries>(
    entry: Entry,
    vertexCount: number,
    triangleCount: number,
    ...rest: AfterRange<RestOf<SkimEntries[Entry]>>
  ): Promise<number> {
    const each = Math.ceil(vertexCount / this.threads);
    const grain = Math.min(SKIMMED.most, Math.max(SKIMMED.least, each));
    return totalOf(await this.share({ entry, rest, skimmed: triangleCount }, vertexCount, grain));
  }

  private share(what: Pick<EntryCall, 'entry' | 'rest' | 'skimmed'>, count: number, grain: number): Promise<number[]> {
    const { job, heap, variables, scratches, threads } = this;
    const { stage, fraction } = job.progress;
    const call = { ...what, heap, variables: { ...variables }, scratches, joined: sharedArray(Int32Array, 1) };
    // Calling the others costs about a range's time for each, so `parallelFor` decides about a loop of few ranges.
    const isLong = what.skimmed !== undefined || grain === 1 || count >= LEAST_SHARED_RANGES * grain;
    return parallelFor(job, entryLoop, count, call, {
      stage,
      progress: [fraction, fraction],
      grain,
      threads,
      isLong,
    });
  }

  /** Joins the lists that a function's ranges make, each from its own first place in `found`. */
  async listed<Entry extends keyof ParallelEntries>(
    found: Uint32Array,
    entry: Entry,
    ...rest: RestOf<ParallelEntries[Entry]>
  ): Promise<Uint32Array> {
    const grain = LIGHT_GRAIN;
    const counts = await this.inParallel(entry, found.length, grain, ...rest);
    const list = new Uint32Array(totalOf(counts));
    for (let range = 0, place = 0; range < counts.length; place += counts[range++])
      list.set(found.subarray(range * grain, range * grain + counts[range]), place);
    return list;
  }

  /** Lists each corner under its number in `owners`, and binds the lists. They have room for `extra` more owners and triangles. */
  async link(owners: Uint32Array, ownerCount: number, extra = 0): Promise<CornerLinks> {
    const links = {
      heads: this.filled(Int32Array, ownerCount + extra, 255),
      nexts: this.room(Int32Array, owners.length + 3 * extra),
    };
    this.bind(links);
    await this.skim('linkCorners', ownerCount, owners.length / 3, at(owners));
    return links;
  }

  /** The items of `values`, of so many words each, in a new order. The result is outside the heap. */
  gathered<T extends Words>(values: T, words: number, order: Uint32Array): T {
    return this.briefly(() => {
      const result = this.room(values.constructor as unknown as ArrayType<T>, words * order.length);
      this.simd.gatherItems(at(result), at(this.inHeap(values)), words, at(this.inHeap(order)), order.length);
      return result.slice() as T;
    });
  }

  /** Numbers that are under `bound`, numbered afresh in order of first use; and the place of each one's first use. */
  renumbered(values: Uint32Array, bound: number): { numbers: Uint32Array; firsts: Uint32Array } {
    return this.briefly(() => {
      const [numbers, firsts] = [this.copy(values), this.room(Uint32Array, Math.min(bound, values.length) + 1)];
      const count = this.simd.renumber(at(numbers), values.length, at(this.filled(Uint32Array, bound)), at(firsts));
      return { numbers: numbers.slice(), firsts: firsts.slice(0, count) };
    });
  }
}

/** The corners at each vertex as a list that ends in -1: `heads` by vertex, `nexts` by corner. */
export type CornerLinks = Record<'heads' | 'nexts', Int32Array>;

/** Decimation has no other shared memory. */
function isInHeap(array: ArrayBufferView): boolean {
  return array.buffer instanceof SharedArrayBuffer;
}

export function totalOf(results: number[]): number {
  return results.reduce((sum, result) => sum + result, 0);
}
