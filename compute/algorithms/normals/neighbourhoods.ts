import type { Bounds } from '../../geometry/bounds.ts';
import { squaredGap } from '../../geometry/cloud/chunk-spacing.ts';
import type { Chunk } from '../../geometry/cloud/cloud.ts';
import { Nearest, type PointTree } from '../spatial/point-tree.ts';
import type { ChunkTrees } from './chunk-trees.ts';

/** Points are searched in batches of this many neighbours, which bounds the memory and lets a cancel in. */
const BATCH_NEIGHBOURS = 2 ** 17;
/** A search is first tried within this many times the usual squared reach. */
const REACH_MARGIN = 1.5;

/** `offsets` lead from the point at `place` in its chunk's tree to its neighbours, and `members` are their places in the cloud. */
export type NeighbourhoodVisitor = (place: number, offsets: Float64Array, members: Uint32Array) => void;

interface Found {
  offsets: Float64Array;
  members: Uint32Array;
}

/** A point whose neighbours may lie in other chunks, with the best that have been found. */
interface BorderPoint extends Found {
  at: number;
  distances: Float64Array;
}

/** Finds the exact nearest neighbours of a cloud's points, with only a few chunks in memory. */
export class Neighbourhoods {
  private readonly nearest: Nearest;
  private readonly found: Found;
  /** A running mean of the last searches' squared reach. */
  private usualReach = Infinity;

  /** Neighbours are taken from one point in every `stride`. `size` is at most the number of those. */
  constructor(
    private readonly trees: ChunkTrees,
    private readonly size: number,
    private readonly stride: number,
  ) {
    this.nearest = new Nearest(size);
    this.found = { offsets: new Float64Array(3 * size), members: new Uint32Array(size) };
  }

  /** Visits the points at `places` in the chunk's whole tree. */
  async visit(chunk: Chunk, places: Uint32Array, visitor: NeighbourhoodVisitor): Promise<void> {
    const { trees, nearest, found, size } = this;
    const { points } = await trees.treeOf(chunk);
    const tree = await trees.treeOf(chunk, this.stride);
    const others = trees.cloud.chunks
      .filter((other) => other !== chunk)
      .map((other) => ({ other, gap: squaredGap(chunk, other) }))
      .sort((a, b) => a.gap - b.gap);
    const batch = Math.ceil(BATCH_NEIGHBOURS / size);
    let border: BorderPoint[] = [];
    for (let first = 0; first < places.length; first += batch) {
      await trees.job.advance('Fitting planes', chunk.first / trees.cloud.pointCount);
      const end = Math.min(places.length, first + batch);
      for (let i = first; i < end; i++) {
        const at = 3 * places[i];
        this.searchAfresh(tree, points, at);
        this.gather(chunk, tree, points, at, found);
        if (reachesAny(others, points, at, nearest.distances[size - 1])) {
          const distances = nearest.distances.slice();
          border.push({ at, distances, offsets: found.offsets.slice(), members: found.members.slice() });
        } else visitor(places[i], found.offsets, found.members);
      }
      if (border.length < batch && end < places.length) continue;
      await this.completeBorder(points, border, others);
      for (const { at, offsets, members } of border) visitor(at / 3, offsets, members);
      border = [];
    }
  }

  private searchAfresh(tree: PointTree, points: Float64Array, at: number): void {
    const { nearest, size } = this;
    nearest.clear(REACH_MARGIN * this.usualReach);
    tree.search(points[at], points[at + 1], points[at + 2], nearest);
    if (nearest.indices[size - 1] < 0) {
      nearest.clear();
      tree.search(points[at], points[at + 1], points[at + 2], nearest);
    }
    const reach = nearest.distances[size - 1];
    this.usualReach = this.usualReach < 4 * reach ? 0.75 * this.usualReach + 0.25 * reach : reach;
  }

  private async completeBorder(points: Float64Array, border: BorderPoint[], others: NearChunk[]): Promise<void> {
    const { nearest, found, size } = this;
    let open = border;
    for (const { other, gap } of others) {
      open = open.filter(({ distances }) => distances[size - 1] > gap);
      if (open.length === 0) return;
      const reaching = open.filter(({ at, distances }) => squaredDistance(other, points, at) < distances[size - 1]);
      if (reaching.length === 0) continue;
      const tree = await this.trees.treeOf(other, this.stride);
      for (const point of reaching) {
        const { at, distances } = point;
        nearest.distances.set(distances);
        // Those found before are numbered from -1 down, to tell them from this tree's.
        for (let slot = 0; slot < size; slot++) nearest.indices[slot] = -1 - slot;
        tree.search(points[at], points[at + 1], points[at + 2], nearest);
        this.gather(other, tree, points, at, point);
        distances.set(nearest.distances);
        point.offsets.set(found.offsets);
        point.members.set(found.members);
      }
    }
  }

  private gather({ first }: Chunk, tree: PointTree, points: Float64Array, at: number, before: Found): void {
    const { offsets, members } = this.found;
    const { indices } = this.nearest;
    const { order, points: candidates } = tree;
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    for (let slot = 0; slot < indices.length; slot++) {
      const index = indices[slot];
      if (index < 0) {
        members[slot] = before.members[-1 - index];
        for (let c = 0; c < 3; c++) offsets[3 * slot + c] = before.offsets[3 * (-1 - index) + c];
      } else {
        members[slot] = first + order[index];
        offsets[3 * slot] = candidates[3 * index] - x;
        offsets[3 * slot + 1] = candidates[3 * index + 1] - y;
        offsets[3 * slot + 2] = candidates[3 * index + 2] - z;
      }
    }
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
