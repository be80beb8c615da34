// Which points of each bin belong to the surface that is seen. All lengths are in bins.
import { type PointRun, ROLE } from './tile-points.ts';

/** A layer is this many standard deviations of the noise thick. */
export const NOISE_SPAN = 7;
/** A window this many spacings wide is all but sure to hold a point of any surface that covers it. */
const SOLID_SPACINGS = 4;
/** A lone point is a stray if it is this many steep steps above all that is round it. */
const STRAY_STEPS = 4;
const STEEPEST = 1.5;

export interface BinGrain {
  spacing: number;
  noise: number;
}

/** The points of a bin that count are those between its two limits. */
export interface HeightLimits {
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
    const choices = new Float32Array(3);
    for (let point = 0, at = 0; point < roles.length; point++, at += 3) {
      if (roles[point] !== ROLE.shown) continue;
      const bin = (points[at + 1] | 0) * width + (points[at] | 0);
      const z = points[at + 2];
      // Indices in place of branches, which noise would make unforeseeable.
      const isTop = +(z > tops[bin]);
      const isSecond = +(z > seconds[bin]) & +(z < tops[bin]);
      choices[0] = seconds[bin];
      choices[1] = z;
      choices[2] = tops[bin];
      seconds[bin] = choices[isSecond + 2 * isTop];
      tops[bin] = choices[2 - isTop];
    }
  }

  /**
   * A bin that a wall crosses has the height of its top, or with `averagesSteps` the mean of both sides, which keeps
   * volumes true. One that shows only what lies under a surface, between that surface's points, takes nothing.
   */
  limits({ spacing, noise }: BinGrain, averagesSteps: boolean): HeightLimits {
    const { tops, width } = this;
    const thickness = NOISE_SPAN * noise;
    this.dropStrays(STRAY_STEPS * (thickness + STEEPEST * Math.max(1, spacing)));
    const side = Math.ceil(SOLID_SPACINGS * spacing);
    this.dropPits(closed(tops, width, side), thickness + side);
    const floors = new Float32Array(tops.length).fill(Infinity);
    this.findFloors(floors, spacing, thickness, averagesSteps);
    return { floors, ceilings: tops };
  }

  private dropPits(lid: Float32Array, depth: number): void {
    const { tops } = this;
    for (let bin = 0; bin < tops.length; bin++) if (lid[bin] - tops[bin] > depth) tops[bin] = -Infinity;
  }

  private findFloors(floors: Float32Array, spacing: number, thickness: number, averagesSteps: boolean): void {
    const { tops, width } = this;
    for (let bin = width + 1; bin < tops.length - width - 1; bin++) {
      let top = tops[bin];
      if (top === -Infinity) continue;
      for (let near = 0; averagesSteps && near < 9; near++) {
        const other = tops[bin + (Math.floor(near / 3) - 1) * width + (near % 3) - 1];
        if (other < top && other > -Infinity) top = other;
      }
      const rise = spacing >= 0.5 ? 1 : Math.min(1, 2 * spacing + gentler(tops, bin, 1) + gentler(tops, bin, width));
      floors[bin] = top - thickness - STEEPEST * rise;
    }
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

/** The lesser of the rises to the bins that are `step` before and after. */
function gentler(tops: Float32Array, bin: number, step: number): number {
  const before = Math.abs(tops[bin] - tops[bin - step]);
  const after = Math.abs(tops[bin] - tops[bin + step]);
  const lesser = (before + after - Math.abs(before - after)) / 2;
  return lesser >= 0 ? lesser : Math.min(before, after);
}

/** The morphological closing by a square: the heights with every pit that is narrower than `side` filled. */
function closed(heights: Float32Array, width: number, side: number): Float32Array {
  const values = heights.slice();
  for (const step of [1, width]) for (let pass = 1; pass < side; pass++) raiseToNext(values, step);
  for (const step of [1, width]) for (let pass = 1; pass < side; pass++) lowerToLast(values, step);
  return values;
}

function raiseToNext(values: Float32Array, step: number): void {
  for (let at = 0; at < values.length - step; at++) values[at] = values[at + step * +(values[at + step] > values[at])];
}

function lowerToLast(values: Float32Array, step: number): void {
  for (let at = values.length - 1; at >= step; at--) values[at] = values[at - step * +(values[at - step] < values[at])];
}
