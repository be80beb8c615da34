import { areaVector, type Surface } from '../../../geometry/distance/closest-point.ts';
import { DisjointSets } from '../../../geometry/topology/disjoint-sets.ts';
import { NONE } from '../../../geometry/topology/surface.ts';

/** The connected pieces of a closed surface, from the largest volume to the smallest. */
export interface Shells {
  shellOfVertex: Uint32Array;
  /** Negative for one that faces inwards. */
  volumes: Float64Array;
}

/** Vertices that `sameAs` makes one are connected. A vertex with no triangle goes to the first shell. */
export function shellsOf(surface: Surface, sameAs: Uint32Array): Shells {
  const { positions, indices } = surface;
  const sets = new DisjointSets(sameAs.length);
  for (let vertex = 0; vertex < sameAs.length; vertex++)
    if (sameAs[vertex] !== vertex) sets.join(vertex, sameAs[vertex]);
  for (let at = 0; at < indices.length; at += 3) {
    sets.join(indices[at], indices[at + 1]);
    sets.join(indices[at], indices[at + 2]);
  }
  const placeOfRoot = new Int32Array(sameAs.length).fill(NONE);
  const volumes: number[] = [];
  const normal = new Float64Array(3);
  for (let triangle = 0; 3 * triangle < indices.length; triangle++) {
    const corner = indices[3 * triangle];
    const root = sets.find(corner);
    if (placeOfRoot[root] === NONE) placeOfRoot[root] = volumes.push(0) - 1;
    areaVector(surface, triangle, normal);
    let product = 0;
    for (let axis = 0; axis < 3; axis++)
      product += normal[axis] * (positions[3 * corner + axis] - positions[3 * root + axis]);
    volumes[placeOfRoot[root]] += product / 6;
  }
  const order = [...volumes.keys()].sort((a, b) => Math.abs(volumes[b]) - Math.abs(volumes[a]));
  const ranks = new Uint32Array(order.length);
  for (const [rank, place] of order.entries()) ranks[place] = rank;
  return {
    shellOfVertex: sameAs.map((_, vertex) => ranks[placeOfRoot[sets.find(vertex)]] ?? 0),
    volumes: Float64Array.from(order, (place) => volumes[place]),
  };
}
