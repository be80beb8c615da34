import type { Chunk } from '../../geometry/cloud/cloud.ts';
import { defineLoop } from '../../parallel/parallel-for.ts';
import { PointTree, type PointTreeData } from '../spatial/point-tree.ts';
import { type ChunkPlanes, PlaneWriter } from './chunk-planes.ts';
import { NeighbourSearch, squaredDistanceTo } from './neighbour-search.ts';

/** A chunk, and the square of its distance from the one in hand. */
export interface NearChunk {
  chunk: Chunk;
  gap: number;
}

interface FitArgs {
  /** The whole tree of the chunk in hand. */
  whole: PointTreeData;
  places: Uint32Array;
  size: number;
  /** The chunk in hand and then the nearest others, each with its tree if that is in shared memory. */
  near: (NearChunk & { data?: PointTreeData })[];
  /** The gap to the nearest chunk that is not listed. */
  horizon: number;
  planes: ChunkPlanes;
}

/** Fits a plane at each of `places`, and returns those whose neighbours may lie in a chunk that it has no tree of. */
export const fitPlanes = defineLoop('fit-planes', ({ whole, places, size, near, horizon, planes }: FitArgs) => {
  const [search, writer] = [new NeighbourSearch(size), new PlaneWriter(planes)];
  const { found } = search;
  const trees = near.map(({ data }) => data && new PointTree(data));
  const own = new PointTree(whole);
  const { points } = own;
  const findAll = (place: number): boolean => {
    const at = 3 * place;
    search.start(trees[0] as PointTree, near[0].chunk.first, own, place);
    for (let i = 1; i < near.length && near[i].gap < found.distances[size - 1]; i++) {
      const tree = trees[i];
      if (squaredDistanceTo(near[i].chunk, points, at) >= found.distances[size - 1]) continue;
      if (!tree) return false;
      search.extend(tree, near[i].chunk.first, points, at, found);
    }
    return found.distances[size - 1] <= horizon;
  };
  return (first, end) => {
    const left: number[] = [];
    for (let i = first; i < end; i++) {
      if (findAll(places[i])) writer.fit(places[i], found);
      else left.push(places[i]);
    }
    return left;
  };
});

export const divideChunks = defineLoop('fit-planes:trees', (trees: PointTreeData[]) => (first, end) => {
  for (let i = first; i < end; i++) new PointTree(trees[i]).divide(1, Infinity);
});
