import type { PlaneFit } from '../spatial/plane-fit.ts';

/**
 * Points whose second variance is under the first fraction of their greatest are a line and its noise; under the second
 * too, if they are about as thick as broad.
 */
const [NARROW, ROD, ROD_THICKNESS] = [0.1, 0.25, 0.3];

/** Points along a noisy `line` fix a plane, but it is that of their noise. */
export type Shape = 'plane' | 'line' | 'none';

/** Fits `plane` to `count` x, y, z triples, and says whether to believe it. */
export function fitShape(plane: PlaneFit, points: Float64Array, count: number): Shape {
  if (!plane.fit(points, count)) return 'none';
  const { variances } = plane;
  return variances[1] < (variances[0] > ROD_THICKNESS * variances[1] ? ROD : NARROW) * variances[2] ? 'line' : 'plane';
}
