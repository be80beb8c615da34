import type { Job } from '../../compute/core/job.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import { add, cross, normalize, scale, subtract, type Vec3 } from '../../compute/geometry/vector.ts';
import { wrappedGrid } from './wrapped-grid.ts';

function trefoil(angle: number): Vec3 {
  const radius = 30 + 13 * Math.cos(3 * angle);
  return [radius * Math.sin(2 * angle), radius * Math.cos(2 * angle), 15 * Math.sin(3 * angle)];
}

/** A tube along a trefoil knot, of `2 * rings * sides` triangles. */
export function buildKnot(job: Job, rings = 600, sides = 64): Promise<MeshData> {
  const pointAt = (ring: number, side: number): Vec3 => {
    const [along, round] = [(2 * Math.PI * ring) / rings, (2 * Math.PI * side) / sides];
    const centre = trefoil(along);
    const tangent = normalize(subtract(trefoil(along + 1e-4), centre));
    const across = normalize(cross(tangent, [0, 0, 1]));
    const radius = 8 + 0.7 * Math.sin(5 * round + 24 * along);
    return add(
      centre,
      add(scale(across, radius * Math.cos(round)), scale(cross(tangent, across), radius * Math.sin(round))),
    );
  };
  return buildMesh(job, wrappedGrid(rings, sides, pointAt));
}
