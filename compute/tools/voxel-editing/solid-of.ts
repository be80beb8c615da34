import { InputError } from '../../core/errors.ts';
import { COLOR } from '../../geometry/attribute.ts';
import type { LayerData, ParameterValues } from '../../geometry/layer.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import type { ToolContext } from '../declaration.ts';
import { resolveParameters } from '../parameters.ts';
import { voxelize } from '../voxelize/declaration.ts';
import { MESH_RESOLUTION } from './declarations.ts';

/** A tool's first input as a grid with a voxel set. A mesh's voxels take its colours, if it has any. */
export async function solidOf(context: ToolContext, input: LayerData, parameters: ParameterValues): Promise<VoxelData> {
  const { resolution } = parameters;
  if (input.kind === 'mesh') {
    const given = { resolution: resolution ?? MESH_RESOLUTION, solid: true, color: isColored(input) };
    const { data } = await (await voxelize.load())(context, { mesh: input }, resolveParameters(voxelize, given));
    // Voxelize only warns of an empty result, with a resolution that would work. Here it is the end.
    if (data.kind === 'voxels' && data.voxelCount > 0) return data;
    throw new InputError(context.job.warnings.at(-1) ?? 'no voxel has its centre inside the mesh');
  }
  if (input.kind !== 'voxels' || input.voxelCount === 0) throw new InputError('the solid has no voxels');
  if (resolution !== undefined) context.job.warn('the resolution was not used: the solid is a grid already');
  return input;
}

function isColored({ attributes, materials = [] }: MeshData): boolean {
  const hasVertexColors = attributes.some(({ name, range }) => name === COLOR && range[1] > 0);
  return hasVertexColors || materials.length > 1 || materials.some(({ textures }) => textures.color);
}
