import type { StoreReader } from '../core/store.ts';
import { BRICK_SIDE, type BrickLookup, brickCounts, loadSlab, type VoxelData } from './voxel-grid.ts';

/** The row of 32 voxels that starts at x, a multiple of 32. `z` is counted within a slab, from -1 to 32. */
export type RowLookup = (x: number, y: number, z: number) => number;

/** The rows of a slab and of the layers next to it. Those outside the grid are empty. */
export async function rowsAround(store: StoreReader, grid: VoxelData, slab: number): Promise<RowLookup> {
  const [alongX, alongY] = brickCounts(grid.dims);
  const bricks: (Uint32Array | undefined)[] = [];
  for (const near of [slab - 1, slab, slab + 1]) {
    const brickAt: BrickLookup = grid.slabs[near] ? await loadSlab(store, grid, near) : () => undefined;
    for (let brick = 0; brick < alongX * alongY; brick++) bricks.push(brickAt(brick));
  }
  return (x, y, z) => {
    if (x < 0 || y < 0 || x >> 5 >= alongX || y >> 5 >= alongY) return 0;
    const words = bricks[(((z >> 5) + 1) * alongX + (x >> 5)) * alongY + (y >> 5)];
    return words ? words[(y & 31) + BRICK_SIDE * (z & 31)] | 0 : 0;
  };
}

/** For each voxel of a row, whether the next one along `axis` is set. `direction` is 1 or -1. */
export function neighbourBits(
  rowAt: RowLookup,
  x: number,
  y: number,
  z: number,
  axis: number,
  direction: number,
): number {
  if (axis === 1) return rowAt(x, y + direction, z);
  if (axis === 2) return rowAt(x, y, z + direction);
  return direction > 0
    ? (rowAt(x, y, z) >>> 1) | (rowAt(x + BRICK_SIDE, y, z) << 31)
    : (rowAt(x, y, z) << 1) | (rowAt(x - BRICK_SIDE, y, z) >>> 31);
}

/** The set voxels of a row that have a face against an empty one. */
export function exposedBits(rowAt: RowLookup, x: number, y: number, z: number): number {
  let covered = -1;
  for (let face = 0; face < 6; face++) covered &= neighbourBits(rowAt, x, y, z, face >> 1, 2 * (face & 1) - 1);
  return rowAt(x, y, z) & ~covered;
}
