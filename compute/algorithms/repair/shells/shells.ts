import type { Surface } from '../../../geometry/distance/closest-point.ts';
import { enclosedVolume } from '../../../geometry/enclosed-volume.ts';
import { DisjointSets } from '../../../geometry/topology/disjoint-sets.ts';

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
  joinCopies(sets, sameAs);
  joinCorners(sets, indices);
  const roots = sets.roots();
  // One more than each root's shell.
  const placeOfRoot = new Uint32Array(sameAs.length);
  const volumes: number[] = [];
  for (let first = 0, end = 0; first < indices.length; first = end) {
    const root = roots[indices[first]];
    end = endOfRun(indices, roots, first);
    placeOfRoot[root] ||= volumes.push(0);
    volumes[placeOfRoot[root] - 1] += enclosedVolume(surface, root, first, end);
  }
  return { shellOfVertex: toShells(roots, placeOfRoot), volumes };
}

/** Of the corners from `first` on whose triangles are in one shell. */
function endOfRun(indices: Uint32Array, roots: Uint32Array, first: number): number {
  const root = roots[indices[first]];
  const limit = Math.min(indices.length, first + RUN_CORNERS);
  let end = first + 3;
  while (end < limit && roots[indices[end]] === root) end += 3;
  return end;
}

function toShells(roots: Uint32Array, placeOfRoot: Uint32Array): Uint32Array {
  for (let vertex = 0; vertex < roots.length; vertex++) roots[vertex] = Math.max(0, placeOfRoot[roots[vertex]] - 1);
  return roots;
}

function joinCopies(sets: DisjointSets, sameAs: Uint32Array): void {
  for (let vertex = 0; vertex < sameAs.length; vertex++)
    if (sameAs[vertex] !== vertex) sets.join(vertex, sameAs[vertex]);
}

function joinCorners(sets: DisjointSets, indices: Uint32Array): void {
  for (let at = 0; at < indices.length; at += 3) {
    sets.join(indices[at], indices[at + 1]);
    sets.join(indices[at], indices[at + 2]);
  }
}
