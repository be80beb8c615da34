import type { NumberArray } from '../../../core/scalars.ts';
import { type PointRun, ROLE } from './tile-points.ts';
import type { HeightLimits } from './top-layer.ts';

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

  add(run: PointRun, limits?: HeightLimits): void {
    if (limits) this.keepWithin(run, limits);
    this.addPlaces(run);
    if (run.values) this.addValues(run, run.values, limits?.ceilings);
  }

  /** Points outside their bin's limits only cover it. */
  private keepWithin({ points, roles }: PointRun, { floors, ceilings }: HeightLimits): void {
    const { width } = this;
    for (let point = 0, at = 0; point < roles.length; point++, at += 3) {
      if (roles[point] !== ROLE.shown) continue;
      const bin = (points[at + 1] | 0) * width + (points[at] | 0);
      if (points[at + 2] < floors[bin] || points[at + 2] > ceilings[bin]) roles[point] = ROLE.covers;
    }
  }

  private addPlaces({ points, roles }: PointRun): void {
    const { centroids, occupied, width } = this;
    for (let point = 0, at = 0; point < roles.length; point++, at += 3) {
      const role = roles[point];
      if (role === ROLE.none) continue;
      const x = points[at];
      const y = points[at + 1];
      const bin = (y | 0) * width + (x | 0);
      occupied[bin] = 1;
      if (role !== ROLE.shown) continue;
      const first = bin << 2;
      centroids[first] += 1;
      centroids[first + 1] += x;
      centroids[first + 2] += y;
      centroids[first + 3] += points[at + 2];
    }
  }

  private addValues({ points, roles }: PointRun, values: NumberArray, ceilings?: Float32Array): void {
    const { sums, width, parts, components, isClass } = this;
    for (let point = 0, at = 0; point < roles.length; point++, at += 3) {
      if (roles[point] !== ROLE.shown || !Number.isFinite(values[components * point])) continue;
      const bin = (points[at + 1] | 0) * width + (points[at] | 0);
      const first = (parts + 1) * bin;
      if (isClass && sums[first] > 0) {
        if (points[at + 2] === ceilings?.[bin]) sums[first + 1] = values[point];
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
