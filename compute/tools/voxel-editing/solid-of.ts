import { InputError } from '../../core/errors.ts';
import type { LayerData, ParameterValues } from '../../geometry/layer.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import type { ToolContext } from '../declaration.ts';
import { solidGrid } from '../voxelize/solid-grid.ts';
import { MESH_RESOLUTION } from './declarations.ts';

/** A tool's first input as a grid with a voxel set. */
export async function solidOf(context: ToolContext, input: LayerData, parameters: ParameterValues): Promise<VoxelData> {
  const resolution = parameters.resolution as number | undefined;
  if (input.kind !== 'voxels') return solidGrid(context, input as MeshData, { resolution: resolution ?? MESH_RESOLUTION });
  if (input.voxelCount === 0) throw new InputError('the grid has no voxels set');
  if (resolution !== undefined) context.job.warn('the resolution was not used: the solid is a grid already');
  return input;
}
