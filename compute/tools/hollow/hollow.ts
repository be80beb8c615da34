import { length } from '../../geometry/vector.ts';
import type { ToolFunction } from '../declaration.ts';
import { BitGrid } from '../voxel-editing/bit-grid.ts';
import { combineSlab } from '../voxel-editing/combine-bricks.ts';
import { clearGroove } from '../voxel-editing/grooves.ts';
import { checkMemory } from '../voxel-editing/limits.ts';
import { coreOf, shrinkingBytes } from '../voxel-editing/morphology.ts';
import { removeVoxels } from '../voxel-editing/remove-voxels.ts';
import { solidTool, volumeFacts } from '../voxel-editing/solid-tool.ts';
import { hollowMesh } from './hollow-mesh.ts';
import { checkFeature, hasDrains, planHollow, settingsOf } from './plan.ts';
import { findVoids, withRegions } from './voids.ts';

export const hollowSolid: ToolFunction = async (context, inputs, parameters) => {
  const { solid } = inputs;
  const isExact = solid.kind === 'mesh' && parameters.mesh;
  const exact = isExact && (await hollowMesh(context, solid, parameters));
  return exact || hollowVoxels(context, inputs, parameters);
};

const hollowVoxels = solidTool('hollow', async (context, grid, parameters) => {
  const { job } = context;
  const settings = settingsOf(parameters, grid);
  // A narrower hole could pass between the centres of voxels.
  if (hasDrains(settings)) checkFeature(grid, 'a hole', settings.diameter, length(grid.voxelSize));
  checkMemory(job, grid, { byArea: 2 * shrinkingBytes(grid) });

  const solid = await BitGrid.load(job, grid);
  const voids = await findVoids(job, solid);
  const filled = withRegions(solid, voids);
  const core = await coreOf(job, filled, grid, settings.wall);
  const { emptied, grooves, facts } = await planHollow(context, grid, { filled, voids, core }, settings);
  const data = await removeVoxels(job, grid, 'Hollowing', (edit) => {
    combineSlab('subtract', edit, emptied);
    for (const groove of grooves) clearGroove(edit, grid.voxelSize, groove);
  });
  return { data, facts: { ...volumeFacts(grid, data), ...facts } };
});
