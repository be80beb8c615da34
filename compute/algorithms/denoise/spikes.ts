import { PlaneFit } from '../spatial/plane-fit.ts';
import type { CellGrid } from './cell-grid.ts';

const MOST_IN_CELL = 2;
/** Neighbours along one line, as of a scanner's ring, fix no plane. */
const LEAST_BREADTH = 0.02;
const [LEAST_NEIGHBOURS, MOST_NEIGHBOURS] = [10, 256];
/** A spike is this many spacings off its neighbours' plane, and this many of their standard deviations. */
const [LEAST_HEIGHT, DEVIATIONS] = [2, 5];
const TRIM = 2.5;

/** Marks the lone points among the first `count` that stand just off a smooth surface, whose cells they still touch. */
export function markSpikes(grid: CellGrid, count: number, isNoise: Uint8Array): void {
  const { points, counts, cellOf, lasts, before } = grid;
  const [fit, others] = [new PlaneFit(), new Int32Array(MOST_NEIGHBOURS)];
  const { normal, centre, variances } = fit;
  const heightOf = (point: number): number =>
    normal[0] * (points[3 * point] - centre[0]) + normal[1] * (points[3 * point + 1] - centre[1]) + normal[2] * (points[3 * point + 2] - centre[2]);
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
  for (let point = 0; point < count; point++) {
    const cell = cellOf[point];
    if (counts[cell] > MOST_IN_CELL || isNoise[point]) continue;
    let found = gather(cell, cell);
    // It may touch only a corner of the surface.
    if (found > 0 && found < LEAST_NEIGHBOURS) found = gather(cellOf[others[0]], cell);
    if (found < LEAST_NEIGHBOURS || !fit.fit(points, found, others)) continue;
    if (Math.abs(heightOf(point)) <= LEAST_HEIGHT) continue;
    // Another spike among the neighbours would make the surface seem rough.
    const [all, limit] = [found, TRIM * Math.sqrt(Math.max(0, variances[0]))];
    found = 0;
    for (let at = 0; at < all; at++) if (Math.abs(heightOf(others[at])) <= limit) others[found++] = others[at];
    if (found >= LEAST_NEIGHBOURS && !fit.fit(points, found, others)) continue;
    const isOff = heightOf(point) ** 2 > Math.max(LEAST_HEIGHT ** 2, DEVIATIONS ** 2 * variances[0]);
    if (isOff && variances[1] >= LEAST_BREADTH * variances[2]) isNoise[point] = 1;
  }
}
