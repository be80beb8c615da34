import { defineLoop } from '../../parallel/parallel-for.ts';
import { PointTree, type PointTreeData } from '../spatial/point-tree.ts';
import type { ChunkPlanes } from './chunk-planes.ts';
import { type NearChunk, NeighbourSearch, reachesOthers, squaredDistanceTo } from './neighbour-search.ts';
import { PlaneWriter } from './plane-writer.ts';

/** Neighbours are first looked for within this many times the usual squared reach. */
const REACH_MARGIN = 1.6;

interface FitArgs {
  /** The whole tree of the chunk in hand. */
  whole: PointTreeData;
  /** Rising. */
  places: Uint32Array;
  size: number;
  /** The chunk in hand and then the nearest others, each with its tree if that is in shared memory. */
  near: (NearChunk & { data?: PointTreeData })[];
  /** The gap to the nearest chunk that is not listed. */
  horizon: number;
  planes: ChunkPlanes;
}

/** Fits a plane at each of `places`, and returns those whose neighbours may lie in a chunk that it has no tree of. */
export const fitPlanes = defineLoop('fit-planes', async ({ whole, places, size, near, horizon, planes }: FitArgs) => {
  const [search, writer] = [new NeighbourSearch(size), await PlaneWriter.start(planes, size)];
  const { found } = search;
  const trees = near.map(({ data }) => data && new PointTree(data));
  const [own, tree, { first: firstOfChunk }] = [new PointTree(whole), trees[0] as PointTree, near[0].chunk];
  const { points } = own;
  const extendToOthers = (at: number): boolean => {
    for (let i = 1; i < near.length && near[i].gap < found.distances[size - 1]; i++) {
      const other = trees[i];
      if (squaredDistanceTo(near[i].chunk, points, at) >= found.distances[size - 1]) continue;
      if (!other) return false;
      search.extend(other, near[i].chunk.first, points, at, found);
    }
    return found.distances[size - 1] <= horizon;
  };
  return (first, end) => {
    const left: number[] = [];
    let usualReach = Infinity;
    for (let start = first, stop = first; start < end; start = stop) {
      const leafEnd = own.endOfLeaf(places[start]);
      while (stop < end && places[stop] < leafEnd) stop++;
      const range = writer.fitLeaf(tree, firstOfChunk, points, places.subarray(start, stop), REACH_MARGIN * usualReach);
      const isInner = !reachesOthers(near, writer.middle, 0, range * range);
      for (let i = start; i < stop; i++) {
        const place = places[i];
        const at = 3 * place;
        let reach = writer.reaches[i - start];
        if (reach < horizon && (isInner || !reachesOthers(near, points, at, reach))) writer.keep(i - start, place);
        else {
          search.start(tree, firstOfChunk, points, at, reach);
          reach = found.distances[size - 1];
          if (extendToOthers(at)) writer.fit(place, found);
          else left.push(place);
        }
        usualReach = usualReach < 4 * reach ? 0.875 * usualReach + 0.125 * reach : reach;
      }
    }
    return left;
  };
});

export const divideChunks = defineLoop('fit-planes:trees', (trees: PointTreeData[]) => (first, end) => {
  for (let i = first; i < end; i++) new PointTree(trees[i]).divide(1, Infinity);
});
