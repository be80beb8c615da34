import { hollowMesh } from '../../algorithms/hollow/hollow-mesh.ts';
import { checkFeature, hasDrains, planHollow, settingsOf } from '../../algorithms/hollow/plan.ts';
import { BitGrid } from '../../algorithms/morphology/bit-grid.ts';
import { combineSlab } from '../../algorithms/morphology/combine-bricks.ts';
import { clearGroove } from '../../algorithms/morphology/grooves.ts';
import { checkMemory } from '../../algorithms/morphology/limits.ts';
import { coreOf, shrinkingBytes } from '../../algorithms/morphology/morphology.ts';
import { removeVoxels } from '../../algorithms/morphology/remove-voxels.ts';
import { findVoids, withRegions } from '../../algorithms/morphology/voids.ts';
import { length } from '../../geometry/vector.ts';
import type { ToolFunction } from '../define-tool.ts';
import { solidTool, volumeReport } from '../shared/solid-tool.ts';
import type { hollow } from './declaration.ts';

export const run: ToolFunction<typeof hollow> = async (context, inputs, parameters) => {
  const { solid } = inputs;
  const isExact = solid.kind === 'mesh' && parameters.mesh;
  const exact = isExact && (await hollowMesh(context, solid, parameters));
  return exact || hollowVoxels(context, inputs, parameters);
};

const hollowVoxels = solidTool<typeof hollow>('hollow', async (context, grid, parameters) => {
  const { job } = context;
  const settings = settingsOf(parameters, grid);
  // A narrower hole could pass between the centres of voxels.
  if (hasDrains(settings)) checkFeature(grid, 'a hole', settings.diameter, length(grid.voxelSize));
  checkMemory(job, grid, { byArea: 2 * shrinkingBytes(grid) });

  const solid = await BitGrid.load(job, grid);
  const voids = await findVoids(job, solid);
  const filled = withRegions(solid, voids);
  const core = await coreOf(job, filled, grid, settings.wall);
  const { emptied, grooves, report } = await planHollow(context, grid, { filled, voids, core }, settings);
  const data = await removeVoxels(job, grid, 'Hollowing', (edit) => {
    combineSlab('subtract', edit, emptied);
    for (const groove of grooves) clearGroove(edit, grid.voxelSize, groove);
  });
  return { data, report: { ...volumeReport(grid, data), ...report } };
});
