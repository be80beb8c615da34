import { surfaceOf, volumeOfMesh } from '../../algorithms/isosurface/mask-surface.ts';
import { solidOf } from '../../algorithms/solids/solid-of.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { surface } from './declaration.ts';

export const run: ToolFunction<typeof surface> = async (context, inputs, parameters) => {
  const grid = await solidOf(context, inputs.solid, parameters.resolution);
  const data = await surfaceOf(context, grid, parameters.smoothing);
  return { data, report: { volume: await volumeOfMesh(context.job, data) } };
};
