import type { WeldedSurface } from '../../../geometry/topology/surface.ts';
import { nextCorner } from '../../../geometry/topology/triangles.ts';

/** Where all the faces round a point are repeated, so are at least this many of the edges that leave it. */
const REPEATS = 3;

/** For each point, the count of edges from it that its filter had seen before, up to 255. */
function repeatsAtMost(points: Uint32Array, pointCount: number): Uint8ClampedArray {
  const [filters, counts] = [new Int32Array(pointCount), new Uint8ClampedArray(pointCount)];
  for (let at = 0; at < points.length; at += 3) {
    for (let corner = at, from = points[at + 2]; corner < at + 3; from = points[corner++]) {
      const bit = 1 << (Math.imul(points[corner], 0x9e3779b1) >>> 27);
      if (filters[from] & bit) counts[from]++;
      filters[from] |= bit;
    }
  }
  return counts;
}

function nextSuspect(points: Uint32Array, counts: Uint8ClampedArray, from: number): number {
  let side = from;
  while (side < points.length && counts[points[side]] < REPEATS) side++;
  return side;
}

/**
 * Whether the edges that leave some point are repeated, as all over a two-sided part. A Bloom filter of one word at
 * each point leaves a few to check, which is far quicker than finding every edge.
 */
export function hasRepeatedEdges({ points, pointOfVertex }: WeldedSurface): boolean {
  const counts = repeatsAtMost(points, pointOfVertex.length);
  const ends = new Map<number, { count: number; distinct: Set<number> }>();
  for (let side = nextSuspect(points, counts, 0); side < points.length; side = nextSuspect(points, counts, side + 1)) {
    const found = ends.get(points[side]) ?? { count: 0, distinct: new Set() };
    ends.set(points[side], found);
    if (++found.count - found.distinct.add(points[nextCorner(side)]).size >= REPEATS) return true;
  }
  return false;
}
