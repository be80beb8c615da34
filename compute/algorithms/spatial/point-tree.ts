import { sharedArray } from '../../parallel/shared-arrays.ts';

export const LEAF_POINTS = 16;

/** The nearest points found so far to one place, nearest first. */
export class Nearest {
  /** Squared; the reach of the search where none has been found. */
  readonly distances: Float64Array;
  /** Into the points of the tree that was searched last. */
  readonly indices: Int32Array;

  constructor(readonly size: number) {
    this.distances = new Float64Array(size);
    this.indices = new Int32Array(size);
  }

  /** The next search finds only what is nearer than `squaredReach`, which is quicker. */
  clear(squaredReach = Infinity): void {
    for (let i = 0; i < this.size; i++) {
      this.distances[i] = squaredReach;
      this.indices[i] = -1;
    }
  }
}

/** The points found within a radius of one place, in no order. The arrays grow as they must. */
export class Within {
  count = 0;
  /** Squared. */
  distances = new Float64Array(64);
  /** Into the points of the tree that was searched. */
  indices = new Int32Array(64);

  makeRoom(more: number): void {
    if (this.count + more <= this.indices.length) return;
    const { distances, indices } = this;
    this.distances = new Float64Array(2 * (this.count + more));
    this.indices = new Int32Array(2 * (this.count + more));
    this.distances.set(distances);
    this.indices.set(indices);
  }
}

/** All that a tree consists of, as plain data for a loop's arguments. */
export interface PointTreeData {
  /** x, y, z triples, in the tree's order: neighbours in the array are neighbours in space. */
  points: Float64Array;
  /** The place that each point had before the tree rearranged them. */
  order: Uint32Array;
  axes: Uint8Array;
  planes: Float64Array;
}

/** The arrays of a tree that is not yet divided, in shared memory if `points` is. */
export function undividedTree(points: Float64Array): PointTreeData {
  const count = points.length / 3;
  const nodes = 2 ** Math.ceil(Math.log2(Math.max(2, count / LEAF_POINTS)));
  const isShared = !(points.buffer instanceof ArrayBuffer);
  const order = isShared ? sharedArray(Uint32Array, count) : new Uint32Array(count);
  for (let i = 0; i < count; i++) order[i] = i;
  return {
    points,
    order,
    axes: isShared ? sharedArray(Uint8Array, nodes) : new Uint8Array(nodes),
    planes: isShared ? sharedArray(Float64Array, nodes) : new Float64Array(nodes),
  };
}

/**
 * A k-d tree of median planes (Friedman, Bentley and Finkel, 1977), built in O(n log n). Node `n` has children `2n` and
 * `2n + 1`, which halve its points. For a `parallelFor`, build it with `buildPointTree`, pass its `data`, and wrap that
 * in a `PointTree` on each thread.
 */
export class PointTree {
  readonly data: PointTreeData;
  readonly points: Float64Array;
  readonly order: Uint32Array;
  private readonly axes: Uint8Array;
  private readonly planes: Float64Array;
  private readonly place = new Float64Array(3);
  /** From the place to the cell of the node in hand, squared, along each axis. */
  private readonly gaps = new Float64Array(3);

  /** Builds a tree of x, y, z triples, which it rearranges, or wraps the arrays of one that is built. */
  constructor(source: Float64Array | PointTreeData) {
    this.data = source instanceof Float64Array ? undividedTree(source) : source;
    this.points = this.data.points;
    this.order = this.data.order;
    this.axes = this.data.axes;
    this.planes = this.data.planes;
    if (source instanceof Float64Array) this.divide(1, Infinity);
  }

  /** Puts into `nearest` each point that is nearer than the farthest there. */
  search(x: number, y: number, z: number, nearest: Nearest): void {
    this.place[0] = x;
    this.place[1] = y;
    this.place[2] = z;
    this.visit(1, 0, this.order.length, nearest);
  }

  /** Fills `within` afresh with every point that is no farther than `radius`. */
  searchWithin(x: number, y: number, z: number, radius: number, within: Within): void {
    this.place[0] = x;
    this.place[1] = y;
    this.place[2] = z;
    within.count = 0;
    this.collect(1, 0, this.order.length, radius, within);
  }

  /** Where the leaf that has `place` ends. */
  endOfLeaf(place: number): number {
    let first = 0;
    let end = this.order.length;
    while (end - first > LEAF_POINTS) {
      if (place < (first + end) >>> 1) end = (first + end) >>> 1;
      else first = (first + end) >>> 1;
    }
    return end;
  }

  /** A step in building: divides a node whose parent is divided, and its descendants, `levels` deep in all. */
  divide(node: number, levels: number): void {
    let first = 0;
    let end = this.order.length;
    for (let bit = 30 - Math.clz32(node); bit >= 0; bit--) {
      if ((node >> bit) & 1) first = (first + end) >>> 1;
      else end = (first + end) >>> 1;
    }
    this.halve(node, first, end, Math.min(32, levels));
  }

  private visit(node: number, first: number, end: number, nearest: Nearest): void {
    if (end - first <= LEAF_POINTS) {
      this.scan(first, end, nearest);
      return;
    }
    const middle = (first + end) >>> 1;
    const axis = this.axes[node];
    const beyond = this.place[axis] - this.planes[node];
    if (beyond < 0) this.visit(2 * node, first, middle, nearest);
    else this.visit(2 * node + 1, middle, end, nearest);
    const reach = nearest.distances[nearest.size - 1];
    if (beyond * beyond >= reach) return;
    const { gaps } = this;
    const gap = gaps[axis];
    gaps[axis] = beyond * beyond;
    if (gaps[0] + gaps[1] + gaps[2] < reach) {
      if (beyond < 0) this.visit(2 * node + 1, middle, end, nearest);
      else this.visit(2 * node, first, middle, nearest);
    }
    gaps[axis] = gap;
  }

  private scan(first: number, end: number, { distances, indices, size }: Nearest): void {
    const { points, place } = this;
    const x = place[0];
    const y = place[1];
    const z = place[2];
    for (let i = first; i < end; i++) {
      const dx = points[3 * i] - x;
      const dy = points[3 * i + 1] - y;
      const dz = points[3 * i + 2] - z;
      const distance = dx * dx + dy * dy + dz * dz;
      let slot = size - 1;
      if (distance >= distances[slot]) continue;
      for (; slot > 0 && distances[slot - 1] > distance; slot--) {
        distances[slot] = distances[slot - 1];
        indices[slot] = indices[slot - 1];
      }
      distances[slot] = distance;
      indices[slot] = i;
    }
  }

  private collect(node: number, first: number, end: number, radius: number, within: Within): void {
    const { points, place } = this;
    if (end - first > LEAF_POINTS) {
      const middle = (first + end) >>> 1;
      const beyond = place[this.axes[node]] - this.planes[node];
      if (beyond <= radius) this.collect(2 * node, first, middle, radius, within);
      if (beyond >= -radius) this.collect(2 * node + 1, middle, end, radius, within);
      return;
    }
    within.makeRoom(end - first);
    const { distances, indices } = within;
    let { count } = within;
    for (let i = first; i < end; i++) {
      const dx = points[3 * i] - place[0];
      const dy = points[3 * i + 1] - place[1];
      const dz = points[3 * i + 2] - place[2];
      const distance = dx * dx + dy * dy + dz * dz;
      distances[count] = distance;
      indices[count] = i;
      count += +(distance <= radius * radius);
    }
    within.count = count;
  }

  private halve(node: number, first: number, end: number, levels: number): void {
    if (end - first <= LEAF_POINTS || levels === 0) return;
    const axis = this.widestAxis(first, end);
    const middle = (first + end) >>> 1;
    this.select(axis, first, end - 1, middle);
    this.axes[node] = axis;
    this.planes[node] = this.points[3 * middle + axis];
    this.halve(2 * node, first, middle, levels - 1);
    this.halve(2 * node + 1, middle, end, levels - 1);
  }

  /** Judged from at most some dozens of the points. */
  private widestAxis(first: number, end: number): number {
    const step = 3 * (1 + ((end - first) >>> 5));
    let widest = 0;
    let width = 0;
    for (let axis = 0; axis < 3; axis++) {
      let least = Infinity;
      let greatest = -Infinity;
      for (let at = 3 * first + axis; at < 3 * end; at += step) {
        least = Math.min(least, this.points[at]);
        greatest = Math.max(greatest, this.points[at]);
      }
      if (greatest - least <= width) continue;
      widest = axis;
      width = greatest - least;
    }
    return widest;
  }

  /** Hoare's selection: no point before `rank` ends up above it along the axis, and none after it below. */
  private select(axis: number, first: number, last: number, rank: number): void {
    const { points, order } = this;
    for (let low = first, high = last; low < high; ) {
      const pivot = points[3 * rank + axis];
      let left = low;
      let right = high;
      while (left <= right) {
        while (points[3 * left + axis] < pivot) left++;
        while (points[3 * right + axis] > pivot) right--;
        if (left > right) break;
        for (let c = 0; c < 3; c++) {
          const value = points[3 * left + c];
          points[3 * left + c] = points[3 * right + c];
          points[3 * right + c] = value;
        }
        const index = order[left];
        order[left++] = order[right];
        order[right--] = index;
      }
      if (right < rank) low = left;
      if (rank < left) high = right;
    }
  }
}
