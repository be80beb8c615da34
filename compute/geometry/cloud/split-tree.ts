import { sequence } from '../records.ts';
import { boundsOfRun } from './bounds-of-run.ts';

const RUN_POINTS = 2048;
/**
 * A plane that the file crosses so many times less often keeps its runs whole. It is taken in place of the widest axis's,
 * until its own is this many times shorter.
 */
const [FEWER_CROSSINGS, MOST_ELONGATION] = [4, 8];

/** Median planes, fitted to a sample, that cut space into regions with about as many points each. */
export class SplitTree {
  readonly regionCount: number;
  /** A complete binary tree: node `n` has children `2n` and `2n + 1`, and the root is node 1. */
  private readonly axes: Uint8Array;
  private readonly planes: Float64Array;

  constructor(sample: Float64Array, depth: number) {
    this.regionCount = 2 ** depth;
    this.axes = new Uint8Array(this.regionCount);
    this.planes = new Float64Array(this.regionCount);
    this.fit(1, sample, sequence(sample.length / 3));
  }

  /** Fills `nodes` with each point's region. */
  regionsOf(points: Float64Array, nodes: Uint32Array): Uint32Array {
    const { axes, planes, regionCount } = this;
    for (let first = 0; first < nodes.length; first += RUN_POINTS) {
      const run = nodes.subarray(first, first + RUN_POINTS);
      const own = points.subarray(3 * first);
      // A scanner's points come beside each other, so a run goes down the tree whole until a plane cuts it.
      const { min, max } = boundsOfRun(own, 0, run.length);
      let [node, level] = [1, 1];
      for (; level < regionCount && (min[axes[node]] >= planes[node] || max[axes[node]] < planes[node]); level *= 2)
        node = 2 * node + Number(min[axes[node]] >= planes[node]);
      run.fill(level === regionCount ? node - level : node);
      // A level at a time, so that no step waits for the one before it.
      for (level *= 2; level <= regionCount; level *= 2)
        descend(own, axes, planes, run, level === regionCount ? level : 0);
    }
    return nodes;
  }

  private fit(node: number, sample: Float64Array, members: Uint32Array): void {
    if (node >= this.regionCount || members.length === 0) return;
    const sorted = [0, 1, 2].map((axis) => new Float64Array(members).map((i) => sample[3 * i + axis]).sort());
    // The outer twentieths are ignored, so that a stray point does not choose the axis.
    const margin = Math.floor(members.length / 20);
    const spreads = sorted.map((values) => values[values.length - 1 - margin] - values[margin]);
    const widest = spreads.indexOf(Math.max(...spreads));
    const crossings = sorted.map((values, axis) => countCrossings(sample, members, axis, values[members.length >> 1]));
    const followed = [0, 1, 2].find(
      (axis) =>
        MOST_ELONGATION * spreads[axis] > spreads[widest] &&
        crossings[axis] > 0 &&
        FEWER_CROSSINGS * crossings[axis] < crossings[widest],
    );
    const axis = followed ?? widest;
    const plane = sorted[axis][members.length >> 1];
    this.axes[node] = axis;
    this.planes[node] = plane;
    const below = (i: number): boolean => sample[3 * i + axis] < plane;
    this.fit(2 * node, sample, members.filter(below));
    this.fit(
      2 * node + 1,
      sample,
      members.filter((i) => !below(i)),
    );
  }
}

/** How often the sample, which is in the file's order, passes through a plane. */
function countCrossings(sample: Float64Array, members: Uint32Array, axis: number, plane: number): number {
  let count = 0;
  for (let at = 1; at < members.length; at++)
    if (sample[3 * members[at] + axis] < plane !== sample[3 * members[at - 1] + axis] < plane) count++;
  return count;
}

function descend(points: Float64Array, axes: Uint8Array, planes: Float64Array, nodes: Uint32Array, less: number): void {
  for (let i = 0, at = 0; i < nodes.length; i++, at += 3) {
    const node = nodes[i] | 0;
    nodes[i] = (node << 1) + +(points[at + axes[node]] >= planes[node]) - less;
  }
}
