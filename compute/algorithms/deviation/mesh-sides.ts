import type { Job } from '../../core/job.ts';
import { diagonalOf } from '../../geometry/bounds.ts';
import { areaVector, closest, distanceToTriangle, type Surface } from '../../geometry/distance/closest-point.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { connectivityOf } from '../../geometry/topology/surface.ts';
import { cross, dot, length, subtract, vectorAt } from '../../geometry/vector.ts';
import { orientFaces } from '../repair/orient/orient.ts';
import type { Bvh } from '../spatial/bvh.ts';
import { trianglesInBox } from '../spatial/overlaps.ts';

/** An open surface whose normals add up to this fraction of its area, downwards, is terrain that is upside down. */
const DOWNWARDS = 0.5;
/** Of a triangle's sides: a point nearer than this to one is on it. */
const ON_SIDE = 1e-5;

/** A mesh's triangles, turned so that they all face out of a solid, or up from terrain. */
export async function outwardTriangles(job: Job, mesh: Mesh, upAxis: number): Promise<Uint32Array> {
  const { mesh: turned } = await orientFaces(job, await connectivityOf(job, mesh), () => diagonalOf(mesh.bounds));
  const { indices } = turned;
  if (indices.length === 0) return mesh.indices;
  const normal = new Float64Array(3);
  let [area, rise] = [0, 0];
  for (let triangle = 0; triangle < indices.length / 3; triangle++) {
    area += areaVector(turned, triangle, normal);
    rise += normal[upAxis];
  }
  return rise < -DOWNWARDS * area ? indices.toReversed() : indices;
}

/**
 * Makes negative the distances of the points that lie behind their nearest triangles. At an edge or a corner, the
 * normal is the sum of those that meet there, by their angles (Bærentzen and Aanæs, 2005). They need not be welded.
 */
export function signDistances(bvh: Bvh, points: Float32Array, nearest: Uint32Array, distances: Float32Array): void {
  const { surface } = bvh;
  const { positions, indices } = surface;
  const [foot, normal, box] = [new Float64Array(3), new Float64Array(3), new Float32Array(8)];
  const met: number[] = [];
  for (let point = 0; point < nearest.length; point++) {
    const at = 3 * point;
    const first = 3 * nearest[point];
    distanceToTriangle(surface, nearest[point], points[at], points[at + 1], points[at + 2]);
    const { s, t } = closest;
    let size = 0;
    for (let axis = 0; axis < 3; axis++) {
      const a = positions[3 * indices[first] + axis];
      foot[axis] =
        a + s * (positions[3 * indices[first + 1] + axis] - a) + t * (positions[3 * indices[first + 2] + axis] - a);
      size += Math.abs(a) + Math.abs(foot[axis]);
    }
    const slack = 1e-7 * size + 1e-4 * distances[point];
    met.length = 0;
    if (Math.min(s, t, 1 - s - t) > ON_SIDE) met.push(nearest[point]);
    else {
      for (let axis = 0; axis < 3; axis++) {
        box[axis] = foot[axis] - slack;
        box[4 + axis] = foot[axis] + slack;
      }
      trianglesInBox(bvh, box, met);
    }
    let height = 0;
    for (const triangle of met) {
      if (distanceToTriangle(surface, triangle, foot[0], foot[1], foot[2]) > slack * slack && met.length > 1) continue;
      const weight = angleAtClosest(surface, triangle) / areaVector(surface, triangle, normal);
      if (weight < Infinity)
        for (let axis = 0; axis < 3; axis++) height += weight * normal[axis] * (points[at + axis] - foot[axis]);
    }
    if (height < 0) distances[point] *= -1;
  }
}

/** The angle that a triangle fills round the place on it that was last found: its corner's, or a half or a whole turn. */
function angleAtClosest({ positions, indices }: Surface, triangle: number): number {
  const { s, t } = closest;
  const weights = [1 - s - t, s, t];
  const corner = weights.findIndex((weight) => weight > 1 - 2 * ON_SIDE);
  if (corner < 0) return Math.min(...weights) > ON_SIDE ? 2 * Math.PI : Math.PI;
  const [a, b, c] = [0, 1, 2].map((step) => vectorAt(positions, indices[3 * triangle + ((corner + step) % 3)]));
  const [one, other] = [subtract(b, a), subtract(c, a)];
  return Math.atan2(length(cross(one, other)), dot(one, other));
}
