import type { Job } from '../../core/job.ts';
import { mix32 } from '../../core/random.ts';
import { diagonalOf } from '../../geometry/bounds.ts';
import { inBatches } from '../../geometry/topology/batches.ts';
import { NONE, type Surface } from '../../geometry/topology/surface.ts';
import { nextCorner } from '../../geometry/topology/triangles.ts';
import type { Repair } from './repair.ts';

/**
 * Moves each point onto the nearest earlier one that has stayed, if that is within `tolerance`. So moves never
 * chain, and the points that stay are too far apart to crowd a cell of the search grid.
 */
export async function weldNearPoints(
  job: Job,
  surface: Surface,
  tolerance: number,
  isBordersOnly: boolean,
): Promise<Repair> {
  const { mesh, pointOfVertex } = surface;
  const candidates = candidatePoints(surface, isBordersOnly);
  const positions = mesh.positions.slice();
  // The lower limit keeps the cells' numbers within 32 bits.
  const cellSize = Math.max(4 * tolerance, diagonalOf(mesh.bounds) / 2 ** 24);
  const cellOf = (coordinate: number): number => Math.floor(coordinate / cellSize);
  const firstInBucket = new Int32Array(2 ** Math.ceil(Math.log2(2 * candidates.length + 2))).fill(NONE);
  const nextInBucket = new Int32Array(pointOfVertex.length);
  const bucketOf = (x: number, y: number, z: number): number =>
    mix32(x + mix32(y + mix32(z))) & (firstInBucket.length - 1);

  const nearestTo = (x: number, y: number, z: number): number => {
    let nearest = NONE;
    let least = tolerance ** 2;
    for (let i = cellOf(x - tolerance); i <= cellOf(x + tolerance); i++) {
      for (let j = cellOf(y - tolerance); j <= cellOf(y + tolerance); j++) {
        for (let k = cellOf(z - tolerance); k <= cellOf(z + tolerance); k++) {
          for (let other = firstInBucket[bucketOf(i, j, k)]; other !== NONE; other = nextInBucket[other]) {
            const at = 3 * other;
            const squared = (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2;
            if (squared > least) continue;
            least = squared;
            nearest = other;
          }
        }
      }
    }
    return nearest;
  };

  let count = 0;
  await inBatches(job, 'Welding', candidates.length, (first, end) => {
    for (const point of candidates.subarray(first, end)) {
      const [x, y, z] = [positions[3 * point], positions[3 * point + 1], positions[3 * point + 2]];
      const nearest = nearestTo(x, y, z);
      if (nearest === NONE) {
        const bucket = bucketOf(cellOf(x), cellOf(y), cellOf(z));
        nextInBucket[point] = firstInBucket[bucket];
        firstInBucket[bucket] = point;
      } else {
        positions.copyWithin(3 * point, 3 * nearest, 3 * nearest + 3);
        count++;
      }
    }
  });
  for (let vertex = 0; count > 0 && vertex < pointOfVertex.length; vertex++)
    for (let axis = 0; axis < 3; axis++) positions[3 * vertex + axis] = positions[3 * pointOfVertex[vertex] + axis];
  return { mesh: { ...mesh, positions }, count };
}

function candidatePoints({ points, nextOnEdge, pointOfVertex }: Surface, isBordersOnly: boolean): Uint32Array {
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
