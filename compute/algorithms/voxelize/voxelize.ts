import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { getBlob } from '../../core/store.ts';
import { COLOR, isColor } from '../../geometry/attribute.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { voxelVolume } from '../../geometry/grid-frame.ts';
import { GridWriter } from '../../geometry/grid-writer.ts';
import type { Mesh, MeshData } from '../../geometry/mesh.ts';
import { MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { closeMesh } from '../repair/close-mesh.ts';
import { loadColorAppearance, type SurfaceAppearance } from '../sampling/surface-appearance.ts';
import { cloudGrid } from './cloud-grid.ts';
import { fitCloudGrid, fitMeshGrid } from './fit-grid.ts';
import type { GridSize } from './grid-space.ts';
import { meshSlabs, type SurfaceKind } from './mesh-slabs.ts';
import { type Labelling, labellingByMaterials, labellingByParts, labelsInside } from './paint/labelling.ts';
import { paintFromMesh } from './paint/paint-from-mesh.ts';
import { warnOfPoorSolid } from './poor-solid.ts';

interface Options extends GridSize {
  solid: boolean;
  withSurface: boolean;
  surface: SurfaceKind;
  material: 'none' | 'parts' | 'materials';
  color: boolean;
}

type Voxelized = Computed<VoxelData> & { colorBy?: string };

/**
 * Sets the voxels that a mesh touches, by Schwarz and Seidel's overlap test over tiles of each triangle (after Faieghi,
 * Tutunea-Fatan and Eagleson), or those inside it, by its crossings along rays. Time is linear in triangles and voxels set.
 */
export async function voxelizeMesh(context: ComputeContext, given: MeshData, options: Options): Promise<Voxelized> {
  const { job, clock } = context;
  const { data, mesh, frame } = await clock.time('load', () => fitMeshGrid(job, given, options));
  if (options.material === 'materials') {
    mesh.materials = data.materials;
    mesh.triangleMaterials = data.triangleMaterials && (await getBlob(job.store, data.triangleMaterials, Uint16Array));
  }
  const closed =
    options.solid || options.material === 'parts' ? await clock.time('close', () => closeMesh(job, mesh)) : undefined;
  let labelling: Labelling | undefined;
  if (options.material === 'materials') labelling = labellingByMaterials(job, mesh);
  else if (options.material === 'parts' && closed) labelling = labellingByParts(job, mesh, closed);

  const solid = options.solid ? closed : undefined;
  const surface = !solid || options.withSurface ? { mesh, kind: options.surface } : undefined;
  const volume = (solid?.volume ?? 0) / voxelVolume(frame);
  await job.store.needRoom(Math.ceil(volume * ((labelling ? 2 : 0) + (options.color ? 3 : 0))));
  const writer = new GridWriter(job.store, frame, solid && labelling ? [labelling.format] : []);
  for await (const slab of meshSlabs(context, frame, { solid, surface, keepsRays: labelling !== undefined })) {
    const runs =
      solid && labelling ? [await clock.time('label', () => labelsInside(slab, frame.dims, solid, labelling))] : [];
    await clock.time('store', () => writer.addSlab(slab.brickAt, runs));
  }
  let grid = writer.finish();

  const appearance = options.color ? await appearanceOf(job, data, mesh) : undefined;
  const relabelsOutside = mesh.triangleMaterials !== undefined;
  if (appearance || (labelling && (surface || relabelsOutside)))
    grid = await clock.time('paint', () =>
      paintFromMesh(context, grid, mesh, { appearance, labelling, relabelsOutside, isSolid: options.solid }),
    );
  if (solid) warnOfPoorSolid(job, solid, grid);
  else if (grid.voxelCount === 0) job.warn('no voxel is set: a thin surface leaves out what is narrower than a voxel');
  return {
    data: labelling ? { ...grid, materials: labelling.materials } : grid,
    report: {
      triangles: data.triangleCount,
      ...(solid && {
        volume: grid.voxelCount * voxelVolume(frame),
        parts: solid.partCount,
        turnedTriangles: solid.turnedTriangles,
        openEdges: solid.openEdges,
      }),
    },
    colorBy: appearance ? COLOR : labelling && MATERIAL,
  };
}

export async function appearanceOf(job: Job, data: MeshData, mesh: Mesh): Promise<SurfaceAppearance | undefined> {
  const appearance = await loadColorAppearance(job, data, mesh);
  if (!appearance) job.warn('the mesh has no colours, materials or textures, so the voxels have no colour');
  return appearance;
}

/** Bins points into voxels a slab at a time, so a chunk is read once for each slab that it reaches. */
export async function voxelizeCloud(
  { job, clock }: ComputeContext,
  cloud: CloudData,
  options: Options,
): Promise<Voxelized> {
  if (!cloud.bounds) throw new InputError('the cloud has no points');
  if (options.solid) throw new InputError('a point cloud has no inside; only a mesh can be made solid');
  if (options.material !== 'none') throw new InputError(`a point cloud has no ${options.material} to label voxels by`);
  const frame = await fitCloudGrid(job, cloud, cloud.bounds, options);
  const color = options.color ? cloud.attributes.find(isColor) : undefined;
  if (options.color && !color) job.warn('the cloud has no colours, so the voxels have none');
  const data = await clock.time('bin points', () => cloudGrid(job, cloud, frame, color));
  return { data, report: { points: cloud.pointCount }, colorBy: color?.name };
}
