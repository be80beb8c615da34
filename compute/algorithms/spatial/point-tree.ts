import { sequence } from '../../geometry/records.ts';

const LEAF_POINTS = 16;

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

/** A k-d tree of median planes. Node `n` has children `2n` and `2n + 1`, which halve its points. */
export class PointTree {
  /** The points' first places, in the order that `points` now has. */
  readonly order: Uint32Array;
  private readonly axes: Uint8Array;
  private readonly planes: Float64Array;
  private readonly place = new Float64Array(3);

  /** Rearranges `points`, which are x, y, z triples. */
  constructor(readonly points: Float64Array) {
    const count = points.length / 3;
    this.order = sequence(count);
    const nodes = 2 ** Math.ceil(Math.log2(Math.max(2, count / LEAF_POINTS)));
    this.axes = new Uint8Array(nodes);
    this.planes = new Float64Array(nodes);
    this.divide(1, 0, count);
  }

  /** Puts into `nearest` each point that is nearer than the farthest there. */
  search(x: number, y: number, z: number, nearest: Nearest): void {
    this.place[0] = x;
    this.place[1] = y;
    this.place[2] = z;
    this.visit(1, 0, this.order.length, nearest);
  }

  private visit(node: number, first: number, end: number, nearest: Nearest): void {
    if (end - first <= LEAF_POINTS) {
      this.scan(first, end, nearest);
      return;
    }
    const middle = (first + end) >>> 1;
    const beyond = this.place[this.axes[node]] - this.planes[node];
    if (beyond < 0) {
      this.visit(2 * node, first, middle, nearest);
      if (beyond * beyond < nearest.distances[nearest.size - 1]) this.visit(2 * node + 1, middle, end, nearest);
    } else {
      this.visit(2 * node + 1, middle, end, nearest);
      if (beyond * beyond < nearest.distances[nearest.size - 1]) this.visit(2 * node, first, middle, nearest);
    }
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

  private divide(node: number, first: number, end: number): void {
    if (end - first <= LEAF_POINTS) return;
    const axis = this.widestAxis(first, end);
    const middle = (first + end) >>> 1;
    this.select(axis, first, end - 1, middle);
    this.axes[node] = axis;
    this.planes[node] = this.points[3 * middle + axis];
    this.divide(2 * node, first, middle);
    this.divide(2 * node + 1, middle, end);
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
