import type { Surface } from '../../../geometry/distance/closest-point.ts';
import { enclosedVolume } from '../../../geometry/enclosed-volume.ts';
import { DisjointSets } from '../../../geometry/topology/disjoint-sets.ts';
import { NONE } from '../../../geometry/topology/surface.ts';

const RUN_CORNERS = 3 * 4096;

/** The connected pieces of a closed surface. */
export interface Shells {
  shellOfVertex: Uint32Array;
  /** Negative for a shell that faces inwards. */
  volumes: number[];
}

/** Vertices that `sameAs` makes one are connected. A vertex with no triangle goes to the first shell. */
export function shellsOf(surface: Surface, sameAs: Uint32Array): Shells {
  const { indices } = surface;
  const sets = new DisjointSets(sameAs.length);
  for (let vertex = 0; vertex < sameAs.length; vertex++)
    if (sameAs[vertex] !== vertex) sets.join(vertex, sameAs[vertex]);
  joinCorners(sets, indices);
  const roots = sets.roots();
  const placeOfRoot = new Int32Array(sameAs.length).fill(NONE);
  const volumes: number[] = [];
  for (let first = 0, end = 0; first < indices.length; first = end) {
    const root = roots[indices[first]];
    while (end < indices.length && end - first < RUN_CORNERS && roots[indices[end]] === root) end += 3;
    if (placeOfRoot[root] === NONE) placeOfRoot[root] = volumes.push(0) - 1;
    volumes[placeOfRoot[root]] += enclosedVolume(surface, root, first, end);
  }
  return { shellOfVertex: roots.map((root) => Math.max(0, placeOfRoot[root])), volumes };
}

function joinCorners(sets: DisjointSets, indices: Uint32Array): void {
  for (let at = 0; at < indices.length; at += 3) {
    sets.join(indices[at], indices[at + 1]);
    sets.join(indices[at], indices[at + 2]);
  }
}
