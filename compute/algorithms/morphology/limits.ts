import { BudgetError, InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { byteSize, grouped } from '../../core/wording.ts';
import { type ColumnFormat, elementBytes } from '../../geometry/attribute.ts';
import { type GridFrame, MAX_GRID_SIDE, type VoxelData } from '../../geometry/voxel-grid.ts';

/** Working bytes, by how they grow with the resolution. */
export interface Need {
  byArea?: number;
  byVolume?: number;
}

export function resolutionOf({ dims }: GridFrame): number {
  return Math.max(...dims);
}

/** Refuses work on `grid` that would not fit in the budget, with a resolution at which it would. */
export function checkMemory(job: Job, grid: GridFrame, { byArea = 0, byVolume = 0 }: Need): void {
  const bytes = byArea + byVolume;
  if (bytes <= job.memoryBudget) return;
  let fraction = 1;
  while (byArea * fraction ** 2 + byVolume * fraction ** 3 > 0.75 * job.memoryBudget) fraction *= 0.98;
  const resolution = Math.max(1, Math.floor(fraction * resolutionOf(grid)));
  throw new BudgetError(
    `this needs ${byteSize(bytes)} of memory and the budget is ${byteSize(job.memoryBudget)}; use a resolution of ${resolution} or less, or a budget of ${Math.ceil(bytes / MEGABYTE)} MB`,
  );
}

/** Refuses a result, made from `grid`, that is over the size limit. */
export function checkSide(grid: GridFrame, result: GridFrame): void {
  const side = resolutionOf(result);
  if (side <= MAX_GRID_SIDE) return;
  const resolution = Math.floor((0.99 * resolutionOf(grid) * MAX_GRID_SIDE) / side);
  const advice = resolution >= 1 ? `; use a resolution of ${resolution} or less` : '';
  throw new InputError(
    `the result needs ${grouped(side)} voxels on its longest side, and the limit is ${grouped(MAX_GRID_SIDE)}${advice}`,
  );
}

export function brickBytes({ slabs }: VoxelData): number {
  return slabs.reduce((sum, { bytes }) => sum + bytes, 0);
}

export function bytesPerVoxel(formats: readonly ColumnFormat[] = []): number {
  return formats.reduce((sum, format) => sum + elementBytes(format), 0);
}

/** The set voxels of the fullest slab. */
export function mostInSlab({ slabVoxels, dims, voxelCount }: VoxelData): number {
  return slabVoxels ? Math.max(...slabVoxels) : Math.min(voxelCount, 32 * dims[0] * dims[1]);
}
