// What other tools use of Voxelize.

import { GridWriter } from '../../geometry/grid-writer.ts';
import { loadMeshShape, type Mesh, type MeshData } from '../../geometry/mesh.ts';
import type { GridFrame, VoxelData } from '../../geometry/voxel-grid.ts';
import { type ClosedMesh, closeMesh } from '../repair/close-mesh.ts';
import { frameAround, type GridContext, type GridSize } from './grid-space.ts';
import { meshSlabs, type SurfaceKind, type VoxelContent } from './mesh-slabs.ts';

export { frameAround, type GridSize };

/**
 * The voxels whose centres are inside a mesh, which may have holes, flipped faces and overlapping parts; and those
 * of its surface too, if a kind is given. A frame may be oblique, and need not hold the mesh. A size gives the
 * smallest frame that does, with no margin.
 */
export async function solidGrid(
  context: GridContext,
  source: MeshData | Mesh,
  grid: GridFrame | GridSize,
  surfaceKind?: SurfaceKind,
): Promise<VoxelData> {
  const { job, clock } = context;
  const frame = 'dims' in grid ? grid : frameAround(source.bounds, grid);
  const mesh = 'kind' in source ? await clock.time('load', () => loadMeshShape(job.store, source)) : source;
  const solid = await clock.time('close', () => closeMesh(job, mesh));
  return closedGrid(context, solid, frame, surfaceKind && { mesh, kind: surfaceKind });
}

/** The same, of a mesh that is closed already. */
export async function closedGrid(
  context: GridContext,
  solid: ClosedMesh,
  frame: GridFrame,
  surface?: VoxelContent['surface'],
): Promise<VoxelData> {
  const { job, clock } = context;
  const writer = new GridWriter(job.store, frame);
  for await (const { brickAt } of meshSlabs(context, frame, { solid, surface }))
    await clock.time('store', () => writer.addSlab(brickAt));
  return writer.finish();
}
