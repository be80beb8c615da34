import type { Bounds } from '../../geometry/bounds.ts';
import type { Chunk } from '../../geometry/cloud/cloud.ts';
import { Nearest, type PointTree } from '../spatial/point-tree.ts';

/** A point's nearest neighbours so far, from the nearest outwards. */
export interface NearestNeighbours {
  /** Squared. */
  distances: Float64Array;
  /** From the point to each. */
  offsets: Float64Array;
  /** Their places in the cloud. */
  members: Uint32Array;
}

export function squaredDistanceTo({ min, max }: Bounds, points: Float64Array, at: number): number {
  let sum = 0;
  for (let axis = 0; axis < 3; axis++) {
    const value = points[at + axis];
    if (value < min[axis]) sum += (min[axis] - value) ** 2;
    else if (value > max[axis]) sum += (value - max[axis]) ** 2;
  }
  return sum;
}

/** A chunk, and the square of its distance from the one in hand. */
export interface NearChunk {
  chunk: Chunk;
  gap: number;
}

/** Whether a chunk besides the first of `near` is within the root of `reach` of `points[at]`. */
export function reachesOthers(near: NearChunk[], points: Float64Array, at: number, reach: number): boolean {
  for (let i = 1; i < near.length && near[i].gap < reach; i++)
    if (squaredDistanceTo(near[i].chunk, points, at) < reach) return true;
  return false;
}

/** Finds the neighbours of a point in one chunk's tree after another. `first` is the chunk's. */
export class NeighbourSearch {
  /** What `start` found. The next start writes over it. */
  readonly found: NearestNeighbours;
  private readonly nearest: Nearest;
  private readonly merged: NearestNeighbours;

  constructor(private readonly size: number) {
    this.nearest = new Nearest(size);
    [this.found, this.merged] = [0, 1].map(() => ({
      distances: this.nearest.distances,
      offsets: new Float64Array(3 * size),
      members: new Uint32Array(size),
    }));
  }

  /** Begins with `points[at]`. It is quicker with a squared `reach` that the tree is known to have enough points within. */
  start(tree: PointTree, first: number, points: Float64Array, at: number, reach = Infinity): void {
    this.nearest.clear(reach > 0 ? 1.000001 * reach : Infinity);
    tree.search(points[at], points[at + 1], points[at + 2], this.nearest);
    this.gather(tree, first, points, at, this.found, this.found);
  }

  /** Puts into `known` those of another chunk's points that are nearer to `points[at]`. */
  extend(tree: PointTree, first: number, points: Float64Array, at: number, known: NearestNeighbours): void {
    const { nearest, merged, size } = this;
    for (let slot = 0; slot < size; slot++) {
      nearest.distances[slot] = known.distances[slot];
      // Those found before are numbered from -1 down, to tell them from this tree's.
      nearest.indices[slot] = -1 - slot;
    }
    tree.search(points[at], points[at + 1], points[at + 2], nearest);
    if (nearest.indices[size - 1] === -size) return;
    this.gather(tree, first, points, at, known, merged);
    known.distances.set(merged.distances);
    known.offsets.set(merged.offsets);
    known.members.set(merged.members);
  }

  private gather(
    { order, points: candidates }: PointTree,
    first: number,
    points: Float64Array,
    at: number,
    before: NearestNeighbours,
    { offsets, members }: NearestNeighbours,
  ): void {
    const { indices } = this.nearest;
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
