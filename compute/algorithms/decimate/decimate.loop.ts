import { defineLoop } from '../../parallel/parallel-for.ts';
import type { Heap } from '../../parallel/simd.ts';
import { type DecimateSimd, type ParallelEntries, type SkimEntries, startModule, variableOf } from './simd/module.ts';

const SKIMMED_RUN = 16_384;

export interface EntryCall {
  heap: Heap;
  entry: keyof ParallelEntries | keyof SkimEntries;
  /** For an entry that skims triangles, their count. */
  skimmed?: number;
  rest: unknown[];
  /** What the job's own instance has been given. */
  variables: Record<string, number>;
  /** The addresses of scratch space for the other threads, and how many have taken theirs. */
  scratches: number[];
  joined: Int32Array;
}

/** The instances of the jobs that run on this thread. */
export const ownInstances = new WeakMap<Heap, DecimateSimd>();

async function joinedInstance({ heap, variables, scratches, joined }: EntryCall): Promise<DecimateSimd> {
  const simd = await startModule(heap);
  for (const [name, value] of Object.entries({ ...variables, scratch: scratches[Atomics.add(joined, 0, 1)] }))
    variableOf(simd, name).value = value;
  return simd;
}

/** Calls one of the module's functions on each range. */
export const entryLoop = defineLoop('decimate', async (call: EntryCall) => {
  const simd = ownInstances.get(call.heap) ?? (await joinedInstance(call));
  const entry = simd[call.entry] as (...values: unknown[]) => number;
  const { rest, skimmed } = call;
  return (first, end) => {
    if (skimmed === undefined) return entry(first, end, ...rest);
    let sum = 0;
    for (let from = 0; from < skimmed; from += SKIMMED_RUN)
      sum += entry(first, end, from, Math.min(skimmed, from + SKIMMED_RUN), ...rest) ?? 0;
    return sum;
  };
});
