import { type PointRun, ROLE } from './tile-points.ts';
import type { Limits } from './top-layer.ts';

/** What each bin of a window holds of the points that count. */
export class Bins {
  /** Four numbers for each bin: how many points, and after `finish` the x, y and z of their centroid. */
  readonly centroids: Float64Array;
  /** For each bin, how many points have a value, and then the sum of each of its `parts`. */
  readonly sums: Float64Array;
  /** Whether a bin has any point, shown or not. */
  readonly occupied: Uint8Array;

  /** Each point has `components` values, of which the first `parts` are kept. A class is not averaged. */
  constructor(
    readonly width: number,
    readonly height: number,
    readonly parts: number,
    private readonly components: number,
    readonly isClass: boolean,
  ) {
    this.centroids = new Float64Array(4 * width * height);
    this.sums = new Float64Array(parts && (parts + 1) * width * height);
    this.occupied = new Uint8Array(width * height);
  }

  add({ points, roles, values }: PointRun, limits?: Limits): void {
    const { centroids, sums, occupied, width, parts, components, isClass } = this;
    for (let point = 0, at = 0; point < roles.length; point++, at += 3) {
      if (roles[point] === ROLE.none) continue;
      const x = points[at];
      const y = points[at + 1];
      const z = points[at + 2];
      const bin = (y | 0) * width + (x | 0);
      occupied[bin] = 1;
      if (roles[point] !== ROLE.shown || (limits && (z < limits.floors[bin] || z > limits.ceilings[bin]))) continue;
      centroids[4 * bin]++;
      centroids[4 * bin + 1] += x;
      centroids[4 * bin + 2] += y;
      centroids[4 * bin + 3] += z;
      if (!values || !Number.isFinite(values[components * point])) continue;
      const first = (parts + 1) * bin;
      if (isClass && sums[first] > 0) {
        if (z === limits?.ceilings[bin]) sums[first + 1] = values[point];
        continue;
      }
      sums[first]++;
      for (let part = 0; part < parts; part++) sums[first + 1 + part] += values[components * point + part];
    }
  }

  finish(): void {
    const { centroids } = this;
    for (let at = 0; at < centroids.length; at += 4)
      for (let axis = 1; axis < 4 && centroids[at] > 0; axis++) centroids[at + axis] /= centroids[at];
  }
}
