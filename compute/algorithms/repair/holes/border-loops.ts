import type { Job } from '../../../core/job.ts';
import { TripleList } from '../../../core/triple-list.ts';
import type { Connectivity } from '../../../geometry/topology/surface.ts';
import { nextCorner, triangleOf } from '../../../geometry/topology/triangles.ts';
import { type Vec3, vectorAt } from '../../../geometry/vector.ts';
import { turnedPoints } from '../orient/agree-faces.ts';
import { borderLoopsOf } from './border.ts';
import { type MissingFace, missingFaces } from './missing-faces.ts';

// `flips` marks triangles to take as turned over.

function startOf({ points }: Connectivity, side: number, flips?: Uint8Array): number {
  return points[flips?.[triangleOf(side)] ? nextCorner(side) : side];
}

/** The sides round each hole, in order. */
export function borderLoops(surface: Connectivity, flips?: Uint8Array): number[][] {
  const { points, nextOnEdge, pointOfVertex } = surface;
  const border = new TripleList(Uint32Array);
  const sides: number[] = [];
  for (let side = 0; side < points.length; side++) {
    if (nextOnEdge[side] !== side) continue;
    const from = startOf(surface, side, flips);
    border.push(from, points[side] + points[nextCorner(side)] - from, 1);
    sides.push(side);
  }
  return Array.from(borderLoopsOf(border, pointOfVertex.length), (edges) => edges.map((edge) => sides[edge]));
}

/** The missing faces that have several of the loops as their rims. */
export function facesAcross(
  job: Job,
  surface: Connectivity,
  loops: number[][],
  diagonal: () => number,
  flips?: Uint8Array,
): Promise<MissingFace[]> {
  const { positions } = surface.mesh;
  const indices = flips && loops.length > 1 ? turnedPoints(surface.points, flips) : surface.points;
  const cornersOf = (sides: number[]): Vec3[] =>
    sides.map((side) => vectorAt(positions, startOf(surface, side, flips)));
  return missingFaces(job, { positions, indices }, loops, cornersOf, diagonal);
}
