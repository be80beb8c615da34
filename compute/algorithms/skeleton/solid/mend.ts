// Both functions change a mask of zeros and ones in place. Its two outermost layers must be empty.
import { heapArray } from '../../../parallel/simd.ts';
import type { MaskGrid } from '../voxel-loops.ts';

const RUNS_PER_CALL = 1024;

/** Room for a list of cells, most of which is never touched. */
export function roomForCells({ heap, mask }: MaskGrid): number {
  return heapArray(heap, Int32Array, mask.length).byteOffset;
}

/**
 * Blocks the tunnels that are one voxel wide, which a rough surface leaves between its bumps, and returns how many
 * voxels that took. Every gap so narrow is filled, and then all the filling that blocks no tunnel is taken out. The plugs
 * are not ones until the cavities are filled.
 */
export function plugPinholes({ loops, dims }: MaskGrid, room: number): number {
  let count = 0;
  for (let z = 2; z < dims[2] - 2; z++) count = loops.listNarrow(z, room, count);
  return loops.plugGaps(room, count);
}

/** Fills the space that cannot be reached from outside, and returns how many voxels that took. */
export function fillCavities({ loops, dims }: MaskGrid, room: number): number {
  loops.floodRun(0, room, 0);
  for (let waiting = 1; waiting > 0; ) waiting = loops.floodOutside(room, waiting, RUNS_PER_CALL);
  let filled = 0;
  for (let z = 0; z < dims[2]; z++) filled += loops.fillPlane(z);
  return filled;
}
