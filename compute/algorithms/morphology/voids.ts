import type { Job } from '../../core/job.ts';
import { BRICK_SIDE } from '../../geometry/voxel-grid.ts';
import { BitGrid, spanMask } from './bit-grid.ts';
import { findRegions, forEachRun, type VoxelRegion } from './regions.ts';

/**
 * The regions of unset voxels from which no way leads out of the grid. Runs along x are joined by union-find, in about
 * linear time.
 */
export async function findVoids(job: Job, bits: BitGrid): Promise<VoxelRegion[]> {
  const [width, height, depth] = bits.dims;
  return (await findRegions(job, bits, 'unset')).filter((region) => {
    let isOpen = false;
    forEachRun(region, height, (first, last, y, z) => {
      isOpen ||= first === 0 || y === 0 || z === 0 || last === width - 1 || y === height - 1 || z === depth - 1;
    });
    return !isOpen;
  });
}

/** Sets the voxels of a row from `first` to `last`. */
export function setRun(bits: BitGrid, first: number, last: number, y: number, z: number): void {
  for (let x = first & ~31; x <= last; x += BRICK_SIDE) bits.setInRow(x, y, z, spanMask(first - x, last - x));
}

/** A grid of `bits` and of the regions. It is `bits` itself if there are none. */
export function withRegions(bits: BitGrid, regions: VoxelRegion[]): BitGrid {
  if (regions.length === 0) return bits;
  const result = new BitGrid(bits.dims);
  for (const [brick, words] of bits.bricks.entries()) result.bricks[brick] = words?.slice();
  for (const region of regions) forEachRun(region, bits.dims[1], (...run) => setRun(result, ...run));
  for (let slab = 0; slab < result.slabCount; slab++) result.tidy(slab);
  return result;
}

export function touches(bits: BitGrid, region: VoxelRegion): boolean {
  let isTouching = false;
  forEachRun(region, bits.dims[1], (first, last, y, z) => {
    for (let x = first & ~31; x <= last; x += BRICK_SIDE)
      isTouching ||= (bits.row(x, y, z) & spanMask(first - x, last - x)) !== 0;
  });
  return isTouching;
}
