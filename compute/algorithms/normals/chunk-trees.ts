import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import type { Chunk, CloudData } from '../../geometry/cloud/cloud.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';
import { PointTree } from '../spatial/point-tree.ts';

const TREE_BYTES_PER_POINT = 30;
const MAX_CACHE_BYTES = 256 * MEGABYTE;

/** The point trees of a cloud's chunks, of which only a few are kept in memory. */
export class ChunkTrees {
  /** From the least recently used. */
  private readonly trees = new Map<string, PointTree>();
  private cachedBytes = 0;

  constructor(
    readonly job: Job,
    readonly cloud: CloudData,
  ) {}

  /** Of one in every `stride` of the chunk's points, spread evenly. Its `order` gives their places in the chunk. */
  async treeOf(chunk: Chunk, stride = 1): Promise<PointTree> {
    const { trees, job } = this;
    const key = `${chunk.first} ${stride}`;
    let tree = trees.get(key);
    if (!tree) {
      tree =
        stride > 1
          ? thinned(await this.treeOf(chunk), stride)
          : new PointTree(await readExactPoints(job.store, this.cloud, chunk));
      this.cachedBytes += TREE_BYTES_PER_POINT * tree.order.length;
    }
    trees.delete(key);
    trees.set(key, tree);
    for (const [oldest, { order }] of trees) {
      if (this.cachedBytes <= Math.min(MAX_CACHE_BYTES, job.memoryBudget / 2)) break;
      trees.delete(oldest);
      this.cachedBytes -= TREE_BYTES_PER_POINT * order.length;
    }
    return tree;
  }
}

function thinned(full: PointTree, stride: number): PointTree {
  const points = new Float64Array(3 * Math.ceil(full.order.length / stride));
  for (let at = 0; at < points.length; at++) points[at] = full.points[stride * (at - (at % 3)) + (at % 3)];
  const tree = new PointTree(points);
  tree.order.set(tree.order.map((index) => full.order[stride * index]));
  return tree;
}
