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
    const { axes, planes, regionCount } = this;
    const regions = new Uint32Array(points.length / 3);
    for (let i = 0; i < regions.length; i++) {
      let node = 1;
      while (node < regionCount) node = 2 * node + +(points[3 * i + axes[node]] >= planes[node]);
      regions[i] = node - regionCount;
    }
    return regions;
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
