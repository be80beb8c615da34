import { type Bounds, boundsOfPoints, diagonalOf } from '../../../geometry/bounds.ts';
import { sortByMortonCode, splitOfCodes } from '../../../geometry/morton.ts';
import { sequence } from '../../../geometry/records.ts';
import { vec3 } from '../../../geometry/vector.ts';

/** A box around a run of the tree's points. */
export class TreeNode {
  minX = Infinity;
  minY = Infinity;
  minZ = Infinity;
  maxX = -Infinity;
  maxY = -Infinity;
  maxZ = -Infinity;
  low: TreeNode | undefined = undefined;
  high: TreeNode | undefined = undefined;
  /** Its points that belong to no face yet. */
  open: number;

  constructor(
    readonly first: number,
    readonly end: number,
    readonly parent: TreeNode | undefined,
  ) {
    this.open = end - first;
  }

  get size(): [number, number, number] {
    return [this.maxX - this.minX, this.maxY - this.minY, this.maxZ - this.minZ];
  }

  include(x: number, y: number, z: number): void {
    if (x < this.minX) this.minX = x;
    if (x > this.maxX) this.maxX = x;
    if (y < this.minY) this.minY = y;
    if (y > this.maxY) this.maxY = y;
    if (z < this.minZ) this.minZ = z;
    if (z > this.maxZ) this.maxZ = z;
  }

  isNear(other: TreeNode, margin: number): boolean {
    return (
      this.minX - margin <= other.maxX &&
      this.maxX + margin >= other.minX &&
      this.minY - margin <= other.maxY &&
      this.maxY + margin >= other.minY &&
      this.minZ - margin <= other.maxZ &&
      this.maxZ + margin >= other.minZ
    );
  }
}

/** Uneven, so that no split falls on a row of gridded points, where rounding would decide their side. */
const [PAD_LOW, PAD_HIGH] = [0.0013717, 0.0029113];

/** A binary tree over points in Morton order. It starts shallow, and nodes are split as they are needed. */
export class PointTree {
  readonly points: Float32Array;
  /** Each point's place in the array that was given. */
  readonly order: Uint32Array;
  readonly root: TreeNode;
  private readonly codes: Uint32Array;

  constructor(
    private readonly given: Float32Array,
    bounds: Bounds,
    leafPoints: number,
  ) {
    const count = given.length / 3;
    this.order = sequence(count);
    this.points = new Float32Array(given.length);
    this.codes = new Uint32Array(count);
    this.sort(0, count, bounds);
    this.root = this.build(0, count, undefined, leafPoints);
  }

  /** Gives children to a node that has none and whose points are all open. False if they coincide. */
  split(node: TreeNode): boolean {
    const middle = this.middleOf(node.first, node.end);
    if (middle < 0) return false;
    node.low = this.build(node.first, middle, node, Infinity);
    node.high = this.build(middle, node.end, node, Infinity);
    return true;
  }

  /** The run of at most `count` points, around the one at `at`, that splitting would give. */
  runAround(at: number, count: number): [number, number] {
    let [first, end] = [0, this.order.length];
    while (end - first > count) {
      const middle = this.middleOf(first, end, false);
      if (middle < 0) return [first, first + count];
      if (at < middle) end = middle;
      else first = middle;
    }
    return [first, end];
  }

  /** Adds to `found` the leaves within `margin` of a box: all of them, or those with open points. */
  leavesNear(box: TreeNode, margin: number, onlyOpen: boolean, found: TreeNode[], node = this.root): TreeNode[] {
    if ((onlyOpen && node.open === 0) || !node.isNear(box, margin)) return found;
    if (!node.low) found.push(node);
    else this.leavesNear(box, margin, onlyOpen, this.leavesNear(box, margin, onlyOpen, found, node.low), node.high);
    return found;
  }

  private build(first: number, end: number, parent: TreeNode | undefined, leafPoints: number): TreeNode {
    const node = new TreeNode(first, end, parent);
    const middle = end - first > leafPoints ? this.middleOf(first, end) : -1;
    if (middle < 0) {
      const { points } = this;
      for (let at = 3 * first; at < 3 * end; at += 3) node.include(points[at], points[at + 1], points[at + 2]);
      return node;
    }
    node.low = this.build(first, middle, node, leafPoints);
    node.high = this.build(middle, end, node, leafPoints);
    for (const child of [node.low, node.high]) {
      node.include(child.minX, child.minY, child.minZ);
      node.include(child.maxX, child.maxY, child.maxZ);
    }
    return node;
  }

  /** Negative if the run cannot be split. One that shares a single code is sorted again, in its own bounds. */
  private middleOf(first: number, end: number, maySort = true): number {
    const { codes } = this;
    if (maySort && codes[first] === codes[end - 1])
      this.sort(first, end, boundsOfPoints(this.given, this.order.subarray(first, end)));
    return codes[first] === codes[end - 1] ? -1 : splitOfCodes(codes, first, end);
  }

  private sort(first: number, end: number, { min, max }: Bounds): void {
    const { given, points, order } = this;
    const diagonal = diagonalOf({ min, max });
    const padded = {
      min: vec3((axis) => min[axis] - PAD_LOW * diagonal),
      max: vec3((axis) => max[axis] + (1 + axis) * PAD_HIGH * diagonal),
    };
    this.codes.set(sortByMortonCode(given, order.subarray(first, end), padded), first);
    for (let point = first; point < end; point++) {
      const from = 3 * order[point];
      points[3 * point] = given[from];
      points[3 * point + 1] = given[from + 1];
      points[3 * point + 2] = given[from + 2];
    }
  }
}
