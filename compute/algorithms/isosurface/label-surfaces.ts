import { InputError } from '../../core/errors.ts';
import { unusedName } from '../../geometry/attribute.ts';
import { joinMeshes } from '../../geometry/join-meshes.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import { labelColor } from '../../geometry/voxel-labels.ts';
import { attributeNamed } from '../../geometry/voxel-slab.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { loadSegments, materialOf } from '../segmentation/segments.ts';
import { segmentSurface, volumeOfMesh } from './mask-surface.ts';

/**
 * A closed mesh for each label, with a material of its name and colour, and all of them in one. The voxels are read
 * once. Each label then costs what its own surface does.
 */
export async function labelSurfaces(
  context: ComputeContext,
  grid: VoxelData,
  rounds: number,
): Promise<Computed<MeshData>> {
  const { job } = context;
  if (!attributeNamed(grid, MATERIAL)) throw new InputError('the grid has no labels');
  const parts: { name: string; data: MeshData; volume: number }[] = [];
  for (const [label, bits] of await loadSegments(job, grid)) {
    const material = materialOf(grid, label);
    const name = unusedName(material.name, parts, ' ');
    const [red, green, blue] = labelColor(material).map((channel) => channel / 255);
    const data = await segmentSurface(context, grid, bits, rounds);
    parts.push({
      name,
      data: { ...data, materials: [{ name, color: [red, green, blue, 1], textures: {} }] },
      volume: await volumeOfMesh(job, data),
    });
  }
  const volumes = parts.map(({ volume }) => volume);
  return {
    data: await joinMeshes(
      job,
      parts.map(({ data }) => data),
    ),
    extras: parts.map(({ name, data }) => ({ suffix: name, data, isShown: true })),
    report: {
      volume: volumes.reduce((sum, volume) => sum + volume, 0),
      labelNames: parts.map(({ name }) => name),
      labelVolumes: volumes,
    },
  };
}
