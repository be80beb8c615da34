import { PlaneFit } from '../spatial/plane-fit.ts';
import type { CellGrid } from './cell-grid.ts';

const MOST_IN_CELL = 2;
/** Neighbours along one line, as of a scanner's ring, fix no plane. */
const LEAST_BREADTH = 0.02;
const [LEAST_NEIGHBOURS, MOST_NEIGHBOURS] = [10, 256];
/** A spike is this many spacings off its neighbours' plane, and this many of their standard deviations. */
const [LEAST_HEIGHT, DEVIATIONS] = [2, 5];

/** 1 for each lone point that stands just off a smooth surface, whose cells it still touches. */
export function findSpikes(grid: CellGrid): Uint8Array {
  const { points, counts, cellOf, lasts, before } = grid;
  const isNoise = new Uint8Array(cellOf.length);
  const [fit, others] = [new PlaneFit(), new Int32Array(MOST_NEIGHBOURS)];
  const { normal, centre, variances } = fit;
  /** Puts into `others` the points of the cells round `middle`, but for those of `own`. */
  const gather = (middle: number, own: number): number => {
    let found = 0;
    for (let step = 0; step < 27; step++) {
      const other = grid.beside(middle, (step % 3) - 1, (((step / 3) | 0) % 3) - 1, ((step / 9) | 0) - 1);
      if (other < 0 || other === own) continue;
      for (let at = lasts[other]; at >= 0 && found < MOST_NEIGHBOURS; at = before[at]) others[found++] = at;
    }
    return found;
  };
  for (let point = 0; point < isNoise.length; point++) {
    const cell = cellOf[point];
    if (counts[cell] > MOST_IN_CELL) continue;
    let found = gather(cell, cell);
    // It may touch only a corner of the surface.
    if (found > 0 && found < LEAST_NEIGHBOURS) found = gather(cellOf[others[0]], cell);
    if (found < LEAST_NEIGHBOURS || !fit.fit(points, found, others)) continue;
    if (variances[1] < LEAST_BREADTH * variances[2]) continue;
    let height = 0;
    for (let axis = 0; axis < 3; axis++) height += normal[axis] * (points[3 * point + axis] - centre[axis]);
    if (Math.abs(height) > LEAST_HEIGHT && height * height > DEVIATIONS ** 2 * variances[0]) isNoise[point] = 1;
  }
  return isNoise;
}
