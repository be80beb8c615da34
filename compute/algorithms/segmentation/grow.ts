import type { Job } from '../../core/job.ts';
import { rounded } from '../../core/wording.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import type { BitGrid } from '../morphology/bit-grid.ts';
import { voxelsInRange } from './in-range.loop.ts';
import { gridOfIslands, islandAt, islandsOf, missedPoint } from './islands.ts';
import type { ValueRange } from './range-test.ts';
import type { ScalarVolume } from './scalar-volume.ts';
import { voxelAt } from './surroundings.ts';

/** Region growing: the voxels in a range of values that faces join to a seed. Time is linear in the scan's voxels. */
export async function growFrom(job: Job, volume: ScalarVolume, seeds: Vec3[], range: ValueRange): Promise<BitGrid> {
  const values = seeds.map((seed) => volume.at(...voxelAt(volume, seed)));
  const islands = await islandsOf(job, await voxelsInRange(job, volume, range));
  const chosen = seeds.map((seed, index) => {
    const island = islandAt(volume.frame, islands, seed);
    if (island) return island;
    throw missedPoint(seed, `value in the range, but ${rounded(values[index])},`);
  });
  return gridOfIslands(volume.frame.dims, [...new Set(chosen)]);
}
