import { heapArray } from '../../../parallel/simd.ts';
import type { SolidVoxels } from '../solid/volume.ts';

/**
 * A charge is its place and its size, and then its inward normal over twice the cosine across which it fades as it turns
 * away. A node of the octree is a charge or a group of them. It goes on with the mean square and the greatest distance of
 * its charges from its centre, and an integer: 16 times the index of its first part, plus the count of its parts.
 */
export const [CHARGE_FLOATS, NODE_FLOATS] = [8, 12];
export const SIZE = 3;
/** Eight for each level of the tree. */
const STACK_NODES = 8 * 13;

/** One charge for each boundary voxel, and an octree over them, whose root comes first. */
export function boundaryCharges({ loops, shared: { heap, boundary: count } }: SolidVoxels): {
  charges: Float32Array;
  tree: Float32Array;
} {
  const [charges, tree, stack] = [CHARGE_FLOATS * count, 2 * NODE_FLOATS * count, NODE_FLOATS * STACK_NODES].map(
    (floats) => heapArray(heap, Float32Array, floats),
  );
  const nodes = loops.placeCharges(charges.byteOffset, tree.byteOffset, stack.byteOffset);
  return { charges, tree: tree.subarray(0, NODE_FLOATS * nodes) };
}
