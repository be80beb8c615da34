import { centreOf, transformed, workingScale } from '../../../geometry/bounds.ts';
import { closest, distanceToTriangle } from '../../../geometry/distance/closest-point.ts';
import type { Mesh } from '../../../geometry/mesh.ts';
import { Spots } from '../../../geometry/spots.ts';
import { scale, subtract, type Vec3, vec3 } from '../../../geometry/vector.ts';
import type { GridFrame } from '../../../geometry/voxel-grid.ts';
import { type Advance, NearestTriangles } from '../../spatial/nearest-triangles.ts';
import type { GridContext } from '../grid-space.ts';

/** Finds the point of a mesh that is nearest to each voxel's centre, in a grid along the world's axes. */
export class NearestSpots {
  private readonly search: NearestTriangles;
  /** The centre of voxel 0, 0, 0 and a voxel's size, in the search's coordinates. */
  private readonly start: Vec3;
  private readonly step: Vec3;

  constructor({ job, gpu }: GridContext, mesh: Mesh, { origin, voxelSize }: GridFrame) {
    const [centre, factor] = [centreOf(mesh.bounds), workingScale(mesh.bounds)];
    const positions = transformed(mesh.positions, factor, subtract(mesh.origin, centre));
    this.search = new NearestTriangles(job, gpu, { positions, indices: mesh.indices });
    this.start = vec3((axis) => (origin[axis] - centre[axis] + voxelSize[axis] / 2) * factor);
    this.step = scale(voxelSize, factor);
  }

  /** `voxels` are x, y, z triples. The spots get their triangles and weights. */
  async find(voxels: Uint32Array, advance: Advance): Promise<Spots> {
    const points = new Float32Array(voxels.length);
    for (let at = 0; at < voxels.length; at++) points[at] = this.start[at % 3] + voxels[at] * this.step[at % 3];
    const spots = new Spots(voxels.length / 3);
    spots.triangles.set(await this.search.find(points, advance));
    for (let at = 0; at < points.length; at += 3) {
      distanceToTriangle(this.search.bvh.surface, spots.triangles[at / 3], points[at], points[at + 1], points[at + 2]);
      spots.weights[at] = 1 - closest.s - closest.t;
      spots.weights[at + 1] = closest.s;
      spots.weights[at + 2] = closest.t;
    }
    return spots;
  }

  release(): void {
    this.search.release();
  }
}
