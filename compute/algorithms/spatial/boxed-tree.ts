import { sharedArray } from '../../parallel/shared-arrays.ts';
import { LEAF_POINTS, type PointTreeData } from './point-tree.ts';

/** The least and greatest x, y, z of the points under each node of a point tree, in shared memory. */
export function boxesOfTree({ points, order, axes }: PointTreeData): Float64Array {
  const boxes = sharedArray(Float64Array, 12 * axes.length);
  const fill = (node: number, first: number, end: number): void => {
    const isLeaf = end - first <= LEAF_POINTS;
    if (!isLeaf) {
      fill(2 * node, first, (first + end) >>> 1);
      fill(2 * node + 1, (first + end) >>> 1, end);
    }
    for (let axis = 0; axis < 3; axis++) {
      let least = isLeaf ? Infinity : Math.min(boxes[12 * node + axis], boxes[12 * node + 6 + axis]);
      let greatest = isLeaf ? -Infinity : Math.max(boxes[12 * node + 3 + axis], boxes[12 * node + 9 + axis]);
      for (let at = 3 * first + axis; isLeaf && at < 3 * end; at += 3) {
        least = Math.min(least, points[at]);
        greatest = Math.max(greatest, points[at]);
      }
      boxes[6 * node + axis] = least;
      boxes[6 * node + 3 + axis] = greatest;
    }
  };
  fill(1, 0, order.length);
  return boxes;
}

/**
 * Finds the one closest point of a tree. The tree's own cells reach without end off a surface, so a search from far
 * away would visit a disc of it as wide as that distance; these boxes keep it short.
 */
export class BoxedTree {
  /** Of the last search: the point, or -1, and its squared distance. */
  index = -1;
  squared = 0.5;
  private readonly place = new Float64Array(3);

  constructor(
    private readonly points: Float64Array,
    private readonly boxes: Float64Array,
  ) {}

  /** Finds only what is nearer than `squaredReach`. */
  search(x: number, y: number, z: number, squaredReach: number): void {
    this.place[0] = x;
    this.place[1] = y;
    this.place[2] = z;
    this.index = -1;
    this.squared = squaredReach;
    if (this.gapTo(1) < squaredReach) this.visit(1, 0, this.points.length / 3);
  }

  private visit(node: number, first: number, end: number): void {
    const { points, place } = this;
    if (end - first <= LEAF_POINTS) {
      for (let i = first; i < end; i++) {
        const squared =
          (points[3 * i] - place[0]) ** 2 + (points[3 * i + 1] - place[1]) ** 2 + (points[3 * i + 2] - place[2]) ** 2;
        if (squared >= this.squared) continue;
        this.squared = squared;
        this.index = i;
      }
      return;
    }
    const middle = (first + end) >>> 1;
    const low = this.gapTo(2 * node);
    const high = this.gapTo(2 * node + 1);
    if (low <= high && low < this.squared) this.visit(2 * node, first, middle);
    if (high < this.squared) this.visit(2 * node + 1, middle, end);
    if (low > high && low < this.squared) this.visit(2 * node, first, middle);
  }

  private gapTo(node: number): number {
    const { boxes, place } = this;
    let sum = 0;
    for (let axis = 0; axis < 3; axis++)
      sum += Math.max(0, boxes[6 * node + axis] - place[axis], place[axis] - boxes[6 * node + 3 + axis]) ** 2;
    return sum;
  }
}
