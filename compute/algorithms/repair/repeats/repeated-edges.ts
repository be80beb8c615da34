import { mix32 } from '../../../core/random.ts';
import type { WeldedSurface } from '../../../geometry/topology/surface.ts';
import { nextCorner } from '../../../geometry/topology/triangles.ts';

/** Where all the faces round a point are repeated, so are at least this many of the edges that leave it. */
const REPEATS = 3;

/**
 * Whether the edges that leave some point are repeated, as all over a two-sided part. A Bloom filter of one word at
 * each point leaves a few to check, which is far quicker than finding every edge.
 */
export function hasRepeatedEdges({ points, pointOfVertex }: WeldedSurface): boolean {
  const filters = new Int32Array(2 * pointOfVertex.length);
  const note = (from: number, to: number): void => {
    const bit = mix32(to) & 31;
    filters[2 * from + 1] += (filters[2 * from] >>> bit) & 1;
    filters[2 * from] |= 1 << bit;
  };
  for (let at = 0; at < points.length; at += 3) {
    note(points[at], points[at + 1]);
    note(points[at + 1], points[at + 2]);
    note(points[at + 2], points[at]);
  }
  const isSuspect = new Uint8Array(pointOfVertex.length);
  for (let point = 0; point < isSuspect.length; point++) isSuspect[point] = Number(filters[2 * point + 1] >= REPEATS);
  const ends = new Map<number, { count: number; distinct: Set<number> }>();
  for (let side = 0; side < points.length; side++) {
    if (!isSuspect[points[side]]) continue;
    const found = ends.get(points[side]) ?? { count: 0, distinct: new Set() };
    ends.set(points[side], found);
    if (++found.count - found.distinct.add(points[nextCorner(side)]).size >= REPEATS) return true;
  }
  return false;
}
