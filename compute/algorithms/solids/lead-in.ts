import type { Job } from '../../core/job.ts';
import { worldToGrid } from '../../geometry/grid-frame.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import { add, length, scale, subtract, type Vec3 } from '../../geometry/vector.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { Bvh } from '../spatial/bvh.ts';

/** In radii. It clears the lip of a surface that slants by up to 63 degrees. */
const LEAD_IN = 2;
/** In radii: how near a mesh's surface a point is on it. */
const ON_SURFACE = 0.05;

/** How far behind its entry a hole must start to open fully: some way for an entry on the surface, and otherwise not at all. */
export async function leadIn(
  job: Job,
  solid: MeshData | VoxelData,
  entry: Vec3,
  way: Vec3,
  radius: number,
): Promise<number> {
  if (solid.kind === 'mesh') {
    const bvh = new Bvh(await loadMeshShape(job.store, solid));
    return bvh.isWithin(...subtract(entry, solid.origin), ON_SURFACE * radius) ? LEAD_IN * radius : 0;
  }
  const bits = await BitGrid.load(job, solid);
  const [behind, ahead] = [-1, 1].map((side) => {
    const [x, y, z] = worldToGrid(solid, add(entry, scale(way, side * length(solid.voxelSize)))).map(Math.floor);
    return bits.isSet(x, y, z);
  });
  return ahead && !behind ? LEAD_IN * radius : 0;
}
