import type { Job } from '../../../core/job.ts';
import { diagonalOf } from '../../../geometry/bounds.ts';
import type { Mesh } from '../../../geometry/mesh.ts';
import { NearWelder } from '../../../geometry/near-welder.ts';
import { inBatches } from '../../../geometry/topology/batches.ts';
import type { Connectivity } from '../../../geometry/topology/surface.ts';
import { nextCorner } from '../../../geometry/topology/triangles.ts';

/** Moves each point onto an earlier one within `tolerance`, and counts those that moved. */
export async function weldNearPoints(
  job: Job,
  surface: Connectivity,
  tolerance: number,
  isBordersOnly: boolean,
): Promise<{ mesh: Mesh; count: number }> {
  const { mesh, pointOfVertex } = surface;
  const candidates = candidatePoints(surface, isBordersOnly);
  const positions = mesh.positions.slice();
  const welder = new NearWelder(mesh.positions, tolerance, diagonalOf(mesh.bounds), candidates.length);
  let count = 0;
  await inBatches(job, 'Welding', candidates.length, (first, end) => {
    for (const point of candidates.subarray(first, end)) {
      const nearest = welder.join(point);
      positions.copyWithin(3 * point, 3 * nearest, 3 * nearest + 3);
      if (nearest !== point) count++;
    }
  });
  for (let vertex = 0; count > 0 && vertex < pointOfVertex.length; vertex++)
    for (let axis = 0; axis < 3; axis++) positions[3 * vertex + axis] = positions[3 * pointOfVertex[vertex] + axis];
  return { mesh: { ...mesh, positions }, count };
}

function candidatePoints({ points, nextOnEdge, pointOfVertex }: Connectivity, isBordersOnly: boolean): Uint32Array {
  const isCandidate = new Uint8Array(pointOfVertex.length);
  for (let side = 0; side < points.length; side++) {
    if (isBordersOnly && nextOnEdge[side] !== side) continue;
    isCandidate[points[side]] = 1;
    isCandidate[points[nextCorner(side)]] = 1;
  }
  const candidates = new Uint32Array(isCandidate.length);
  let count = 0;
  for (let point = 0; point < isCandidate.length; point++) if (isCandidate[point]) candidates[count++] = point;
  return candidates.subarray(0, count);
}
