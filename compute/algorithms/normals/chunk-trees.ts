import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { squaredGap } from '../../geometry/cloud/chunk-spacing.ts';
import { CHUNK_POINTS, type Chunk, type CloudData } from '../../geometry/cloud/cloud.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';
import { parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import { PointTree, undividedTree } from '../spatial/point-tree.ts';
import { divideChunks } from './fit-planes.loop.ts';
import type { NearChunk } from './neighbour-search.ts';

const TREE_BYTES_PER_POINT = 30;
/** For the shared trees, and as much again for the others. */
const MAX_CACHE_BYTES = 128 * MEGABYTE;
/** Trees are built this many at a time where there is room, so that every core has some. */
const BUILT_TOGETHER = 8;

/** The point trees of a cloud's chunks, of which only a few are kept in memory. */
export class ChunkTrees {
  /** The chunk in hand, and then all others from the nearest. */
  near: NearChunk[] = [];
  /** Whole trees that threads can search, from the least recently wanted. They change only in `takeUp`. */
  private readonly shared = new Map<Chunk, PointTree>();
  /** From the least recently used. */
  private readonly others = new Map<string, PointTree>();
  private othersBytes = 0;
  private readonly mostBytes: number;

  constructor(
    readonly job: Job,
    readonly cloud: CloudData,
  ) {
    this.mostBytes = Math.min(MAX_CACHE_BYTES, job.memoryBudget / 4);
  }

  /** Shares the trees of a chunk, and of as many of those beside it as there is room for. */
  async takeUp(index: number): Promise<void> {
    const { job, cloud, shared } = this;
    const own = cloud.chunks[index];
    this.near = cloud.chunks
      .map((chunk) => ({ chunk, gap: squaredGap(own, chunk) }))
      .sort((a, b) => +(b.chunk === own) - +(a.chunk === own) || a.gap - b.gap);
    const room = Math.max(1, Math.floor(this.mostBytes / (TREE_BYTES_PER_POINT * CHUNK_POINTS)));
    const beside = this.near.filter(({ gap }) => gap <= squaredReachIn(own)).map(({ chunk }) => chunk);
    const ahead = beside.every((chunk) => shared.has(chunk)) ? [] : cloud.chunks.slice(index, index + BUILT_TOGETHER);
    const wanted = [...new Set([...beside, ...ahead])].slice(0, room);
    const missing = wanted.filter((chunk) => !shared.has(chunk));
    for (const chunk of wanted) touch(shared, chunk);
    const fresh = [];
    for (const chunk of missing) {
      const points = this.freeSpace(room).subarray(0, 3 * chunk.count);
      points.set(await readExactPoints(job.store, cloud, chunk));
      const data = undividedTree(points);
      shared.set(chunk, new PointTree(data));
      fresh.push(data);
    }
    const done = own.first / cloud.pointCount;
    await parallelFor(job, divideChunks, fresh.length, fresh, {
      stage: 'Fitting planes',
      progress: [done, done],
      grain: 1,
    });
  }

  isShared(chunk: Chunk): boolean {
    return this.shared.has(chunk);
  }

  /** Of one in every `stride` of the chunk's points, spread evenly. Its `order` gives their places in the chunk. */
  async treeOf(chunk: Chunk, stride = 1): Promise<PointTree> {
    const { others, job } = this;
    const key = `${chunk.first} ${stride}`;
    let tree = (stride === 1 && this.shared.get(chunk)) || touch(others, key);
    if (tree) return tree;
    tree =
      stride > 1
        ? thinned(await this.treeOf(chunk), stride)
        : new PointTree(await readExactPoints(job.store, this.cloud, chunk));
    others.set(key, tree);
    this.othersBytes += TREE_BYTES_PER_POINT * tree.order.length;
    for (const [oldest, { order }] of others) {
      if (this.othersBytes <= this.mostBytes) break;
      others.delete(oldest);
      this.othersBytes -= TREE_BYTES_PER_POINT * order.length;
    }
    return tree;
  }

  /** Shared memory is freed only once every thread has collected it, so a tree's points take the place of the oldest's. */
  private freeSpace(room: number): Float64Array {
    if (this.shared.size < room) return sharedArray(Float64Array, 3 * Math.min(CHUNK_POINTS, this.cloud.pointCount));
    const [[oldest, { points }]] = this.shared;
    this.shared.delete(oldest);
    return new Float64Array(points.buffer);
  }
}

/** About how far a point's nearest neighbours lie, at most. */
function squaredReachIn({ min, max, count }: Chunk): number {
  return (16 * max.reduce((sum, end, axis) => sum + (end - min[axis]) ** 2, 0)) / count;
}

/** Makes an entry the newest, if there is one. */
function touch<Key>(trees: Map<Key, PointTree>, key: Key): PointTree | undefined {
  const tree = trees.get(key);
  if (tree && trees.delete(key)) trees.set(key, tree);
  return tree;
}

function thinned(full: PointTree, stride: number): PointTree {
  const points = sharedArray(Float64Array, 3 * Math.ceil(full.order.length / stride));
  for (let at = 0; at < points.length; at++) points[at] = full.points[stride * (at - (at % 3)) + (at % 3)];
  const tree = new PointTree(points);
  tree.order.set(tree.order.map((index) => full.order[stride * index]));
  return tree;
}
