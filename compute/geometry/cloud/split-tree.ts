import { sharedArray } from '../../parallel/shared-arrays.ts';
import { sequence } from '../records.ts';

/**
 * A plane that the file crosses so many times less often keeps its runs whole. It is taken in place of the widest axis's,
 * until its own is this many times shorter.
 */
const [FEWER_CROSSINGS, MOST_ELONGATION] = [4, 8];

/** Median planes, fitted to a sample, that cut space into regions with about as many points each. */
export class SplitTree {
  readonly regionCount: number;
  /**
   * A complete binary tree: node `n` has children `2n` and `2n + 1`, and the root is node 1. Each takes two numbers: its
   * plane, and its axis as a uint32.
   */
  readonly nodes: Float64Array;
  private readonly words: Uint32Array;

  /** It takes a plane that keeps the file's runs whole only if it `followsRuns`. */
  constructor(
    sample: Float64Array,
    depth: number,
    private readonly followsRuns = true,
  ) {
    this.regionCount = 2 ** depth;
    this.nodes = sharedArray(Float64Array, 2 * this.regionCount);
    this.words = new Uint32Array(this.nodes.buffer);
    this.fit(1, sample, sequence(sample.length / 3));
  }

  /** The least x, y, z of a region's points, and then the least that lie beyond it. */
  boxOf(region: number): number[] {
    const box = [-Infinity, -Infinity, -Infinity, Infinity, Infinity, Infinity];
    for (let child = this.regionCount + region; child > 1; child >>= 1) {
      const [plane, axis] = [this.nodes[2 * (child >> 1)], this.words[4 * (child >> 1) + 2]];
      if (child & 1) box[axis] = Math.max(box[axis], plane);
      else box[3 + axis] = Math.min(box[3 + axis], plane);
    }
    return box;
  }

  private fit(node: number, sample: Float64Array, members: Uint32Array): void {
    if (node >= this.regionCount || members.length === 0) return;
    const values = [0, 1, 2].map((axis) => valuesOn(axis, sample, members));
    const sorted = [0, 1, 2].map((axis) => values[axis].slice().sort());
    // The outer twentieths are ignored, so that a stray point does not choose the axis.
    const margin = Math.floor(members.length / 20);
    const spreads = sorted.map((side) => side[side.length - 1 - margin] - side[margin]);
    const widest = spreads.indexOf(Math.max(...spreads));
    const crossings = values.map((side, axis) => countCrossings(side, sorted[axis][members.length >> 1]));
    const followed = [0, 1, 2].find(
      (axis) =>
        MOST_ELONGATION * spreads[axis] > spreads[widest] &&
        crossings[axis] > 0 &&
        FEWER_CROSSINGS * crossings[axis] < crossings[widest],
    );
    const axis = this.followsRuns ? (followed ?? widest) : widest;
    const plane = sorted[axis][members.length >> 1];
    this.words[4 * node + 2] = axis;
    this.nodes[2 * node] = plane;
    const isBelow = (_: number, at: number): boolean => values[axis][at] < plane;
    if (2 * node >= this.regionCount) return;
    this.fit(2 * node, sample, members.filter(isBelow));
    this.fit(
      2 * node + 1,
      sample,
      members.filter((member, at) => !isBelow(member, at)),
    );
  }
}

function valuesOn(axis: number, sample: Float64Array, members: Uint32Array): Float64Array {
  const values = new Float64Array(members.length);
  for (let at = 0; at < values.length; at++) values[at] = sample[3 * members[at] + axis];
  return values;
}

/** How often the sample, which is in the file's order, passes through a plane. */
function countCrossings(values: Float64Array, plane: number): number {
  let count = 0;
  for (let at = 1; at < values.length; at++) if (values[at] < plane !== values[at - 1] < plane) count++;
  return count;
}
