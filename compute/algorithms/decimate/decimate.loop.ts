import { defineLoop } from '../../parallel/parallel-for.ts';
import type { Heap } from '../../parallel/simd.ts';
import { type DecimateSimd, type ParallelEntries, startModule, variableOf } from './simd/module.ts';

interface EntryCall {
  heap: Heap;
  entry: keyof ParallelEntries;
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
  return (first, end) => entry(first, end, ...call.rest);
});
