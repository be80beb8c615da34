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

/** Of thin.as.ts: the heads of its queue, and its verdicts. */
const TABLE_WORDS = 8 * 8192 + 2 ** 14;

/** Takes away the shallowest voxel whose loss changes no part and no tunnel, until there is none. Fills `parents`. */
export async function thinSolid(
  { loops, count, shared: { heap, mask } }: SolidVoxels,
  parents: Int32Array,
  advance: (fraction: number) => Promise<void>,
): Promise<Thinning> {
  const [heads, entries, order, times] = [TABLE_WORDS, 2 * count, count, count + 1].map((words) =>
    heapArray(heap, Int32Array, words),
  );
  const [states, tallies] = [heapArray(heap, Uint8Array, mask.length), heapArray(heap, Uint16Array, count)];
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
  const arrays = [parents, tips, heights, tallies].map(({ byteOffset }) => byteOffset);
  await inCalls(count, (first, end) => loops.startTips(first, end, ...arrays), stay(0.8));
  listed = 0;
  const passTipsOn = (first: number, end: number): void => {
    listed = loops.passTipsOn(first, end, ...arrays, times.byteOffset, listed);
  };
  await inCalls(count, passTipsOn, stay(0.9));
  const [kernel, standsOut] = [[...order.subarray(removed)], [...times.subarray(0, listed)]];
  return { parents, kernel, tips, heights, standsOut, sizeOf: (slot) => 1 + (tallies[slot] & 127) };
}
