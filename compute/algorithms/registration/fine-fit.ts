import type { Job } from '../../core/job.ts';
import { median } from '../../core/quantile.ts';
import { followedBy, movedTriples, type Similarity } from '../../geometry/motion/similarity.ts';
import type { FixedSurface } from './fixed-surface.ts';
import { PlaneMatches } from './point-to-plane.ts';

/** The first rounds use few points, and those that finish use many. */
const [FEW, MANY] = [700, 5000];
const MOST_ROUNDS = 20;
/** Tukey's width in deviations, and a deviation in median heights. */
const [WIDTH, DEVIATION] = [4.685, 1.4826];
/** In cells: heights within this are no more than rounding, and those within `LEAST_ON` are on the surface. */
const [LEAST_DEVIATION, LEAST_ON] = [1e-6, 0.15];

export interface FineFit {
  motion: Similarity;
  /** The deviation of the heights, by their median. */
  deviation: number;
  /** Over the points that lie on the fixed surface, and their fraction of all. */
  rms: number;
  overlap: number;
  /** Of every point that lies over the fixed surface, however well. */
  heights: Float64Array;
}

/**
 * Robust point-to-plane ICP, from a start that is right to a fraction of `cell`. `points` are those of the moving scan
 * that come near the fixed one. If `isLoose`, the surface can slide on itself, and the start is kept along it.
 * Undefined if too few meet its surface.
 */
export async function fitFinely(
  job: Job,
  points: Float64Array,
  surface: FixedSurface,
  start: Similarity,
  { cell, scales, isLoose }: { cell: number; scales: boolean; isLoose: boolean },
): Promise<FineFit | undefined> {
  const matches = new PlaneMatches(points.length / 3, scales, isLoose);
  let motion = start;
  let [wanted, deviation] = [FEW, cell];
  for (let round = 1; ; round++) {
    await job.advance('Refining the fit', round / MOST_ROUNDS);
    const stride = Math.max(1, Math.floor(points.length / 3 / wanted));
    const placed = movedTriples(motion, points);
    matches.count = 0;
    for (let at = 0; at < placed.length; at += 3 * stride) {
      if (!surface.match(placed, at, cell)) continue;
      // A crease or a bush fixes no plane well.
      matches.add(placed, at, surface.normal, surface.height, 1 / (1 + (surface.roughness / deviation) ** 4));
    }
    const heights = matches.heights.subarray(0, matches.count);
    deviation = Math.max(DEVIATION * median(heights.map(Math.abs)), LEAST_DEVIATION * cell);
    // While the fit is still moving, the few points that hold it along a flat face are also the farthest off.
    const wide = round === 1 && matches.solve(Math.max(WIDTH * deviation, cell / 2), 2);
    const step = wide || matches.solve(WIDTH * deviation, 3);
    if (!step) return undefined;
    motion = followedBy(motion, step.motion);
    if (step.travel > (wanted === FEW ? 0.5 : 0.25) * deviation && round < MOST_ROUNDS) continue;
    if (wanted === FEW) {
      wanted = MANY;
      continue;
    }
    const on = heights.filter((height) => Math.abs(height) < Math.max(WIDTH * deviation, LEAST_ON * cell));
    const rms = Math.sqrt(on.reduce((sum, height) => sum + height * height, 0) / on.length);
    return { motion, deviation, rms, overlap: on.length / Math.ceil(points.length / 3 / stride), heights };
  }
}
