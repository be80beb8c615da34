import type { Job } from '../core/job.ts';
import type { LayerData, ParameterValues } from '../geometry/layer.ts';
import { withSquareAxes } from '../geometry/voxel-resample.ts';
import { checkIsSolid, scalarsOf, seriesOf } from '../geometry/voxel-scalars.ts';
import type { ToolDeclaration } from './declaration.ts';

/** Refuses a scalar volume where a tool needs a solid, and gives a sheared grid square axes where it needs those. */
export async function asSolids(
  job: Job,
  tool: ToolDeclaration,
  inputs: Record<string, LayerData>,
  parameters: ParameterValues,
): Promise<Record<string, LayerData>> {
  const solids = { ...inputs };
  for (const { name, solid } of tool.inputs) {
    const grid = inputs[name];
    if (!solid || grid?.kind !== 'voxels' || (solid.readsScalars?.(parameters) && scalarsOf(grid))) continue;
    if (!(solid.masksScan?.(parameters) && seriesOf(grid).length > 0)) checkIsSolid(grid, tool.title);
    if (!solid.takesShear) solids[name] = await withSquareAxes(job, grid);
  }
  return solids;
}
