import type { Job } from '../../core/job.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import { FULL_BRICK_WORDS, type VoxelData } from '../../geometry/voxel-grid.ts';
import { inOrder } from '../../parallel/tasks.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import type { ValueRange } from './range-test.ts';
import { TEST_SLAB } from './tasks.ts';

/** A smaller scan is done before a worker has started. */
const LEAST_SHARED_VOXELS = 2 ** 25;

export function workersForScan({ voxelCount }: VoxelData): number {
  return voxelCount < LEAST_SHARED_VOXELS ? 1 : Infinity;
}

/** The voxels whose values lie in a range. The values are read from the store once, a slab to each worker. */
export async function storedInRange(
  job: Job,
  grid: VoxelData,
  attribute: Attribute,
  range: ValueRange,
): Promise<BitGrid> {
  const found = new BitGrid(grid.dims);
  const requests = grid.slabs.map((_, slab) => ({ grid, attribute, ...range, firstSlab: slab, endSlab: slab + 1 }));
  let slab = 0;
  for await (const tested of inOrder(job, TEST_SLAB, requests, workersForScan(grid))) {
    found.setSlab(slab++, (brick) => (tested[brick] === true ? FULL_BRICK_WORDS : tested[brick]));
    await job.advance('Choosing voxels', slab / requests.length);
  }
  return found;
}
