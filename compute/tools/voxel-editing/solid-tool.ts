import { InputError } from '../../core/errors.ts';
import type { Facts } from '../../geometry/facts.ts';
import { voxelVolume } from '../../geometry/grid-frame.ts';
import type { LayerData, ParameterValues } from '../../geometry/layer.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import type { ToolContext, ToolFunction, ToolOutput } from '../declaration.ts';
import { surfaceOf, volumeOfMesh } from '../surface/surface.ts';
import { solidOf } from './solid-of.ts';

export interface SolidResult extends Pick<ToolOutput, 'colorBy'> {
  data: VoxelData;
  facts: Facts;
  extras?: { suffix: string; data: VoxelData }[];
}

export type SolidEdit = (
  context: ToolContext,
  grid: VoxelData,
  parameters: ParameterValues,
  inputs: Record<string, LayerData>,
) => Promise<SolidResult>;

/** Makes a tool of an edit: a mesh is voxelized on the way in, and `mesh` asks for a surface on the way out. */
export function solidTool(stage: string, edit: SolidEdit): ToolFunction {
  return async (context, inputs, parameters) => {
    const { job, clock } = context;
    const grid = await solidOf(context, inputs.solid, parameters);
    const result = await clock.time(stage, () => edit(context, grid, parameters, inputs));
    if (result.data.voxelCount === 0) {
      if (parameters.mesh) throw new InputError('nothing is left to make a mesh of');
      job.warn('nothing is left: the result has no voxels');
    }
    if (!parameters.mesh) return result;
    const extras: ToolOutput['extras'] = [];
    for (const { suffix, data } of result.extras ?? []) extras.push({ suffix, data: await surfaceOf(context, data) });
    const data = await surfaceOf(context, result.data);
    return { ...result, data, facts: { ...result.facts, volume: await volumeOfMesh(job, data) }, extras };
  };
}

/** The volume that is left, and the change, in model units. */
export function volumeFacts(before: VoxelData, after: VoxelData, change: 'removed' | 'added' = 'removed'): Facts {
  const voxels = Math.abs(after.voxelCount - before.voxelCount);
  const each = voxelVolume(before);
  return { volume: after.voxelCount * each, [`${change}Volume`]: voxels * each, [`${change}Voxels`]: voxels };
}

/** The result of taking material away. It warns with `miss` if none was taken. */
export function removal({ job }: ToolContext, before: VoxelData, after: VoxelData, miss: string): SolidResult {
  if (after.voxelCount === before.voxelCount) job.warn(`nothing was removed: ${miss}`);
  return { data: after, facts: volumeFacts(before, after) };
}
