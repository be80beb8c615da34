import { Nearest, PointTree } from '../../algorithms/spatial/point-tree.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import { squaredGap } from '../../geometry/cloud/chunk-spacing.ts';
import type { Chunk, CloudData } from '../../geometry/cloud/cloud.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';

const TREE_BYTES_PER_POINT = 30;
const MAX_CACHE_BYTES = 256 * MEGABYTE;
/** Points are searched in batches of this many neighbours, which bounds the memory and lets a cancel in. */
const BATCH_NEIGHBOURS = 2 ** 17;

/** `offsets` lead from point `index` of the chunk, which is at `points[at]`, to its neighbours. */
export type NeighbourhoodVisitor = (index: number, points: Float64Array, at: number, offsets: Float64Array) => void;

/** A point whose neighbours may lie in other chunks, with the best that have been found. */
interface BorderPoint {
  at: number;
  distances: Float64Array;
  offsets: Float64Array;
}

/** Finds the exact nearest neighbours of a cloud's points, with only a few chunks in memory. */
export class Neighbourhoods {
  /** From the least recently used. */
  private readonly trees = new Map<Chunk, PointTree>();
  private cachedBytes = 0;
  private readonly nearest: Nearest;
  private readonly offsets: Float64Array;

  /** `size` is at most the number of points. */
  constructor(
    private readonly job: Job,
    private readonly cloud: CloudData,
    private readonly size: number,
  ) {
    this.nearest = new Nearest(size);
    this.offsets = new Float64Array(3 * size);
  }

  async visit(chunk: Chunk, visitor: NeighbourhoodVisitor): Promise<void> {
    const tree = await this.treeOf(chunk);
    const others = this.cloud.chunks
      .filter((other) => other !== chunk)
      .map((other) => ({ other, gap: squaredGap(chunk, other) }))
      .sort((a, b) => a.gap - b.gap);
    const batch = Math.ceil(BATCH_NEIGHBOURS / this.size);
    let border: BorderPoint[] = [];
    for (let first = 0; first < chunk.count; first += batch) {
      await this.job.advance('Fitting planes', (chunk.first + first) / this.cloud.pointCount);
      const end = Math.min(chunk.count, first + batch);
      for (let i = first; i < end; i++) {
        const { points } = tree;
        this.nearest.clear();
        tree.search(points[3 * i], points[3 * i + 1], points[3 * i + 2], this.nearest);
        this.gatherOffsets(tree, points, 3 * i, this.offsets);
        if (reachesAny(others, points, 3 * i, this.nearest.distances[this.size - 1]))
          border.push({ at: 3 * i, distances: this.nearest.distances.slice(), offsets: this.offsets.slice() });
        else visitor(tree.order[i], points, 3 * i, this.offsets);
      }
      if (border.length < batch && end < chunk.count) continue;
      await this.completeBorder(tree.points, border, others);
      for (const { at, offsets } of border) visitor(tree.order[at / 3], tree.points, at, offsets);
      border = [];
    }
  }

  private async completeBorder(points: Float64Array, border: BorderPoint[], others: NearChunk[]): Promise<void> {
    const { nearest, size } = this;
    let open = border;
    for (const { other, gap } of others) {
      open = open.filter(({ distances }) => distances[size - 1] > gap);
      if (open.length === 0) return;
      const reaching = open.filter(({ at, distances }) => squaredDistance(other, points, at) < distances[size - 1]);
      if (reaching.length === 0) continue;
      const tree = await this.treeOf(other);
      for (const { at, distances, offsets } of reaching) {
        nearest.distances.set(distances);
        // Those found before are numbered from -1 down, to tell them from this tree's.
        for (let slot = 0; slot < size; slot++) nearest.indices[slot] = -1 - slot;
        tree.search(points[at], points[at + 1], points[at + 2], nearest);
        this.gatherOffsets(tree, points, at, offsets);
        distances.set(nearest.distances);
        offsets.set(this.offsets);
      }
    }
  }

  private gatherOffsets(tree: PointTree, points: Float64Array, at: number, before: Float64Array): void {
    const { offsets, size } = this;
    const { indices } = this.nearest;
    for (let slot = 0; slot < size; slot++) {
      const index = indices[slot];
      for (let c = 0; c < 3; c++)
        offsets[3 * slot + c] = index < 0 ? before[3 * (-1 - index) + c] : tree.points[3 * index + c] - points[at + c];
    }
  }

  private async treeOf(chunk: Chunk): Promise<PointTree> {
    const { trees, job } = this;
    let tree = trees.get(chunk);
    if (!tree) {
      tree = new PointTree(await readExactPoints(job.store, this.cloud, chunk));
      this.cachedBytes += TREE_BYTES_PER_POINT * chunk.count;
    }
    trees.delete(chunk);
    trees.set(chunk, tree);
    for (const oldest of trees.keys()) {
      if (this.cachedBytes <= Math.min(MAX_CACHE_BYTES, job.memoryBudget / 2)) break;
      trees.delete(oldest);
      this.cachedBytes -= TREE_BYTES_PER_POINT * oldest.count;
    }
    return tree;
  }
}

/** Another chunk, and the square of its distance from the one being searched. */
interface NearChunk {
  other: Chunk;
  gap: number;
}

function reachesAny(others: NearChunk[], points: Float64Array, at: number, squaredReach: number): boolean {
  for (let i = 0; i < others.length && others[i].gap < squaredReach; i++)
    if (squaredDistance(others[i].other, points, at) < squaredReach) return true;
  return false;
}

function squaredDistance({ min, max }: Bounds, points: Float64Array, at: number): number {
  let sum = 0;
  for (let axis = 0; axis < 3; axis++) {
    const outside = Math.max(0, min[axis] - points[at + axis], points[at + axis] - max[axis]);
    sum += outside * outside;
  }
  return sum;
}
