import type { Lens } from '../../geometry/lens.ts';

/** A path takes at least this long, and shows at most so many views a second. */
const [LEAST_SECONDS, MOST_VIEWS_PER_SECOND] = [10, 24];

export function secondsToPlay(views: number): number {
  return Math.max(LEAST_SECONDS, views / MOST_VIEWS_PER_SECOND);
}

/** From the top of the picture to its bottom, in radians. */
export function verticalField({ height, fy }: Lens): number {
  return 2 * Math.atan(height / 2 / fy);
}
