import { sequence } from '../records.ts';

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

  regionsOf(points: Float64Array): Uint32Array {
    const nodes = new Uint32Array(points.length / 3).fill(1);
    // A level at a time, so that no step waits for the one before it.
    for (let level = 2; level <= this.regionCount; level *= 2)
      descend(points, this.axes, this.planes, nodes, level === this.regionCount ? level : 0);
    return this.regionCount === 1 ? nodes.fill(0) : nodes;
  }

  private fit(node: number, sample: Float64Array, members: Uint32Array): void {
    if (node >= this.regionCount || members.length === 0) return;
    const sorted = [0, 1, 2].map((axis) => Float64Array.from(members, (i) => sample[3 * i + axis]).sort());
    // The outer twentieths are ignored, so that a stray point does not choose the axis.
    const margin = Math.floor(members.length / 20);
    const spreads = sorted.map((values) => values[values.length - 1 - margin] - values[margin]);
    const axis = spreads.indexOf(Math.max(...spreads));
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

function descend(points: Float64Array, axes: Uint8Array, planes: Float64Array, nodes: Uint32Array, less: number): void {
  for (let i = 0, at = 0; i < nodes.length; i++, at += 3) {
    const node = nodes[i] | 0;
    nodes[i] = (node << 1) + +(points[at + axes[node]] >= planes[node]) - less;
  }
}
