import { BitGrid } from '../../algorithms/morphology/bit-grid.ts';
import { combineSlab } from '../../algorithms/morphology/combine-bricks.ts';
import { checkMemory } from '../../algorithms/morphology/limits.ts';
import { coreOf, grow, shrinkingBytes } from '../../algorithms/morphology/morphology.ts';
import { removeVoxels } from '../../algorithms/morphology/remove-voxels.ts';
import type { Job } from '../../core/job.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import { type SolidEdit, solidTool, volumeReport } from '../shared/solid-tool.ts';
import type { offset } from './declaration.ts';

const offsetGrid: SolidEdit<typeof offset> = async ({ job }, grid, parameters) => {
  const distance = parameters.distance;
  const data = await (distance < 0 ? shrink(job, grid, -distance) : grow(job, grid, distance));
  if (data.voxelCount === grid.voxelCount) job.warn('nothing changed: the distance is less than a voxel');
  return { data, report: volumeReport(grid, data, distance < 0 ? 'removed' : 'added') };
};

/** A mesh's default voxel is fitted to a distance of a voxel or two, which would otherwise be rounded away. */
export const run = solidTool<typeof offset>('offset', offsetGrid, (_context, _inputs, parameters) => {
  const distance = Math.abs(parameters.distance);
  return { cutter: (voxelSize) => (distance < 2 * voxelSize ? distance : undefined) };
});

async function shrink(job: Job, grid: VoxelData, depth: number): Promise<VoxelData> {
  checkMemory(job, grid, { byArea: shrinkingBytes(grid) });
  const core = await coreOf(job, await BitGrid.load(job, grid), grid, depth);
  return removeVoxels(job, grid, 'Shrinking', (edit) => combineSlab('intersect', edit, core));
}
