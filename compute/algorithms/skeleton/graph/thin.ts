import { heapArray } from '../../../parallel/simd.ts';
import type { SolidVoxels } from '../solid/volume.ts';
import { inCalls, SLOTS_PER_CALL } from '../voxel-loops.ts';

/**
 * What peeling a solid down to its topology leaves: a kernel, which is one voxel for a part with no tunnel and a net
 * of loops for any other, and a way from every other voxel up to the ridge of the depth and along it to the kernel.
 */
export interface Thinning {
  /** By slot: the neighbour that lasted longest; -1 in the kernel. */
  parents: Int32Array;
  kernel: number[];
  /** By slot: the voxel that reaches farthest out of those whose way to the kernel leads through it, and how far. */
  tips: Int32Array;
  heights: Float32Array;
  /** The tips whose balls are not covered by those on their way. */
  standsOut: number[];
  /** Of the voxels whose ways lead to or through a slot, counted to 128. */
  sizeOf(slot: number): number;
}

/** Of thin.as.ts. */
const QUEUE_LISTS = 8 * 8192;

/** Takes away the shallowest voxel whose loss changes no part and no tunnel, until there is none. Fills `parents`. */
export async function thinSolid(
  { loops, count, shared: { heap, mask } }: SolidVoxels,
  parents: Int32Array,
  advance: (fraction: number) => Promise<void>,
): Promise<Thinning> {
  const [heads, entries, order, times, list] = [QUEUE_LISTS, 2 * count, count, count + 1, SLOTS_PER_CALL].map((words) =>
    heapArray(heap, Int32Array, words),
  );
  const [states, tallies] = [mask.length, count].map((bytes) => heapArray(heap, Uint8Array, bytes));
  const stay = (fraction: number) => () => advance(fraction);
  loops.startThinning(states.byteOffset, heads.byteOffset, entries.byteOffset, order.byteOffset);
  await inCalls(count, loops.queueBoundary, stay(0));
  while (loops.peel(SLOTS_PER_CALL)) await advance((0.6 * loops.peeled()) / count);

  const removed = loops.peeled();
  let listed = removed;
  await inCalls(removed, (first, end) => loops.timeRemovals(first, end, times.byteOffset), stay(0.6));
  const timeKernel = (first: number, end: number): void => {
    listed = loops.timeKernel(first, end, times.byteOffset, listed);
  };
  await inCalls(count, timeKernel, stay(0.6));
  await inCalls(count, (first, end) => loops.findParents(first, end, times.byteOffset, parents.byteOffset), stay(0.7));

  const [tips, heights] = [
    entries.subarray(0, count),
    new Float32Array(entries.buffer, entries.byteOffset + 4 * count, count),
  ];
  const arrays = [parents, tips, heights, tallies, list].map(({ byteOffset }) => byteOffset);
  const standsOut: number[] = [];
  await inCalls(count, (first, end) => loops.startTips(first, end, tips.byteOffset, heights.byteOffset), stay(0.8));
  await inCalls(
    removed,
    (first, end) => standsOut.push(...list.subarray(0, loops.passTipsOn(first, end, ...arrays))),
    stay(0.9),
  );
  return {
    parents,
    kernel: [...order.subarray(removed)],
    tips,
    heights,
    standsOut,
    sizeOf: (slot) => 1 + (tallies[slot] & 127),
  };
}
