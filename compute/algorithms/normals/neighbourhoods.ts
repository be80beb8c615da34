import type { Chunk } from '../../geometry/cloud/cloud.ts';
import { parallelFor } from '../../parallel/parallel-for.ts';
import type { ChunkPlanes } from './chunk-planes.ts';
import type { ChunkTrees } from './chunk-trees.ts';
import { fitPlanes } from './fit-planes.loop.ts';
import { type NearestNeighbours, NeighbourSearch, reachesOthers, squaredDistanceTo } from './neighbour-search.ts';
import { PlaneWriter } from './plane-writer.ts';

/** Points are searched in batches of this many neighbours, which bounds the memory and lets a cancel in. */
const BATCH_NEIGHBOURS = 2 ** 17;
/** The same for one thread's range. */
const RANGE_NEIGHBOURS = 2 ** 14;
/** Fewer points than this are not worth the trees of every chunk round them. */
const LEAST_SHARED = 2048;
/** Threads are told of this many chunks round the one in hand. */
const LISTED_CHUNKS = 64;
const STAGE = 'Fitting planes';

/** A point whose neighbours may lie in other chunks, with the best that have been found. */
interface BorderPoint extends NearestNeighbours {
  at: number;
}

/** Fits planes to the exact nearest neighbours of a cloud's points, with only a few chunks in memory. */
export class Neighbourhoods {
  private readonly search: NeighbourSearch;
  private writer: PlaneWriter | undefined;

  /** Neighbours are taken from one point in every `stride`. `size` is at most the number of those. */
  constructor(
    private readonly trees: ChunkTrees,
    private readonly planes: ChunkPlanes,
    readonly size: number,
    private readonly stride: number,
  ) {
    this.search = new NeighbourSearch(size);
  }

  /** Fills `planes` for the points at `places` in the whole tree of the chunk in hand. `places` is in shared memory. */
  async fit(chunk: Chunk, places: Uint32Array): Promise<void> {
    const left = places.length < LEAST_SHARED ? places : await this.fitOnEveryCore(chunk, places);
    if (left.length > 0) await this.fitOneByOne(chunk, left);
  }

  private async fitOnEveryCore(chunk: Chunk, places: Uint32Array): Promise<number[]> {
    const { trees, planes, size, stride } = this;
    const { job, cloud } = trees;
    const near = [];
    for (const one of trees.near.slice(0, LISTED_CHUNKS))
      near.push({ ...one, data: trees.isShared(one.chunk) ? (await trees.treeOf(one.chunk, stride)).data : undefined });
    const { data: whole } = await trees.treeOf(chunk);
    const args = { whole, places, size, near, horizon: trees.near[LISTED_CHUNKS]?.gap ?? Infinity, planes };
    const done = chunk.first / cloud.pointCount;
    const grain = Math.ceil(RANGE_NEIGHBOURS / size);
    return (
      await parallelFor(job, fitPlanes, places.length, args, { stage: STAGE, progress: [done, done], grain })
    ).flat();
  }

  /** Reads whatever chunks the points reach. */
  private async fitOneByOne(chunk: Chunk, places: ArrayLike<number>): Promise<void> {
    this.writer ??= await PlaneWriter.start(this.planes, this.size);
    const { trees, search, writer, size } = this;
    const { points } = await trees.treeOf(chunk);
    const tree = await trees.treeOf(chunk, this.stride);
    const batch = Math.ceil(BATCH_NEIGHBOURS / size);
    let border: BorderPoint[] = [];
    for (let first = 0; first < places.length; first += batch) {
      await trees.job.advance(STAGE, chunk.first / trees.cloud.pointCount);
      const end = Math.min(places.length, first + batch);
      for (let i = first; i < end; i++) {
        const at = 3 * places[i];
        search.start(tree, chunk.first, points, at);
        const { distances, offsets, members } = search.found;
        if (reachesOthers(trees.near, points, at, distances[size - 1]))
          border.push({ at, distances: distances.slice(), offsets: offsets.slice(), members: members.slice() });
        else writer.fit(places[i], search.found);
      }
      if (border.length < batch && end < places.length) continue;
      await this.completeBorder(points, border);
      for (const point of border) writer.fit(point.at / 3, point);
      border = [];
    }
  }

  private async completeBorder(points: Float64Array, border: BorderPoint[]): Promise<void> {
    const last = this.size - 1;
    let open = border;
    for (const { chunk, gap } of this.trees.near.slice(1)) {
      open = open.filter(({ distances }) => distances[last] > gap);
      if (open.length === 0) return;
      const reaching = open.filter(({ at, distances }) => squaredDistanceTo(chunk, points, at) < distances[last]);
      if (reaching.length === 0) continue;
      const tree = await this.trees.treeOf(chunk, this.stride);
      for (const point of reaching) this.search.extend(tree, chunk.first, points, point.at, point);
    }
  }
}
