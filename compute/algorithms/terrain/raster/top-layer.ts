// Which points of each bin belong to the surface that is seen. All lengths are in bins.
import { type PointRun, ROLE } from './tile-points.ts';

/** A layer is this many standard deviations of the noise thick. */
export const NOISE_SPAN = 7;
/** A window this many spacings wide is all but sure to hold a point of any surface that covers it. */
const SOLID_SPACINGS = 4;
/** A lone point is a stray if it is this many steep steps above all that is round it. */
const STRAY_STEPS = 4;
const STEEPEST = 1.5;

export interface Grain {
  spacing: number;
  noise: number;
}

/** The points of a bin that count are those between its two limits. */
export interface Limits {
  floors: Float32Array;
  ceilings: Float32Array;
}

/** How many bins round one `TopLayer` looks at. */
export function reachOfTopLayer(spacing: number): number {
  return Math.ceil(SOLID_SPACINGS * spacing) + 1;
}

export class TopLayer {
  private readonly tops: Float32Array;
  private readonly seconds: Float32Array;

  constructor(
    private readonly width: number,
    height: number,
  ) {
    this.tops = new Float32Array(width * height).fill(-Infinity);
    this.seconds = this.tops.slice();
  }

  add({ points, roles }: PointRun): void {
    const { tops, seconds, width } = this;
    for (let point = 0, at = 0; point < roles.length; point++, at += 3) {
      if (roles[point] !== ROLE.shown) continue;
      const bin = (points[at + 1] | 0) * width + (points[at] | 0);
      const z = points[at + 2];
      if (z > tops[bin]) {
        seconds[bin] = tops[bin];
        tops[bin] = z;
      } else if (z > seconds[bin] && z < tops[bin]) seconds[bin] = z;
    }
  }

  /**
   * A bin that a wall crosses has the height of its top, or with `averagesSteps` the mean of both sides, which keeps
   * volumes true. One that shows only what lies under a surface, between that surface's points, takes nothing.
   */
  limits({ spacing, noise }: Grain, averagesSteps: boolean): Limits {
    const { tops, width } = this;
    const thickness = NOISE_SPAN * noise;
    this.dropStrays(STRAY_STEPS * (thickness + STEEPEST * Math.max(1, spacing)));
    const side = Math.ceil(SOLID_SPACINGS * spacing);
    const lid = closed(tops, width, side);
    for (let bin = 0; bin < tops.length; bin++) if (lid[bin] - tops[bin] > thickness + side) tops[bin] = -Infinity;
    const floors = new Float32Array(tops.length).fill(Infinity);
    const gentler = (bin: number, step: number): number =>
      Math.min(Math.abs(tops[bin] - tops[bin - step]), Math.abs(tops[bin] - tops[bin + step]));
    for (let bin = width + 1; bin < tops.length - width - 1; bin++) {
      let top = tops[bin];
      if (top === -Infinity) continue;
      for (let near = 0; averagesSteps && near < 9; near++) {
        const other = tops[bin + (Math.floor(near / 3) - 1) * width + (near % 3) - 1];
        if (other < top && other > -Infinity) top = other;
      }
      const rise = spacing >= 0.5 ? 1 : Math.min(1, 2 * spacing + gentler(bin, 1) + gentler(bin, width));
      floors[bin] = top - thickness - STEEPEST * rise;
    }
    return { floors, ceilings: tops };
  }

  private dropStrays(gap: number): void {
    const { tops, seconds, width } = this;
    for (let bin = width + 1; bin < tops.length - width - 1; bin++) {
      const below = tops[bin] - gap;
      if (!(seconds[bin] < below) || tops[bin + 1] > below) continue;
      let lower = 0;
      let near = 0;
      for (let row = bin - width; row <= bin + width; row += width) {
        for (let other = row - 1; other <= row + 1; other++) {
          if (tops[other] > below) near++;
          else if (tops[other] > -Infinity) lower++;
        }
      }
      if (near === 1 && lower >= 4) tops[bin] = seconds[bin];
    }
  }
}

/** The morphological closing by a square: the heights with every pit that is narrower than `side` filled. */
function closed(heights: Float32Array, width: number, side: number): Float32Array {
  const values = heights.slice();
  for (const step of [1, width])
    for (let pass = 1; pass < side; pass++)
      for (let at = 0; at < values.length - step; at++)
        if (values[at + step] > values[at]) values[at] = values[at + step];
  for (const step of [1, width])
    for (let pass = 1; pass < side; pass++)
      for (let at = values.length - 1; at >= step; at--)
        if (values[at - step] < values[at]) values[at] = values[at - step];
  return values;
}
