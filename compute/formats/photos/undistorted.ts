import { type Lens, radiusLimit, rayOf } from '../../geometry/lens.ts';

/** Taking a lens's distortion out changes a photo's size, but never to less than this. */
const LEAST_UNDISTORTED_SCALE = 0.7;
/** People scale by fractions with such denominators, or to a long side that is a multiple of one of these. */
const DENOMINATORS = [3, 4, 10];
const ROUND_SIDES = [100, 160, 256];

/**
 * Whether a photo of this long side, in the shape of its calibration, is more likely undistorted than scaled: the lens
 * moves its pixels visibly, and it is a size that nobody would ask for.
 */
export function looksUndistorted(longSide: number, lens: Lens): boolean {
  const calibrated = Math.max(lens.width, lens.height);
  const scale = longSide / calibrated;
  const isFraction = DENOMINATORS.some(
    (parts) => Math.abs((Math.round(scale * parts) / parts) * calibrated - longSide) < 1,
  );
  const isRound = scale < 1 && ROUND_SIDES.some((step) => longSide % step === 0);
  return !isFraction && !isRound && scale >= LEAST_UNDISTORTED_SCALE && scale * greatestDistortion(lens) > 1;
}

/** In pixels, among the corners and the middles of the edges. */
function greatestDistortion(lens: Lens): number {
  const limit = radiusLimit(lens);
  const shifts = [0, 0.5, 1].flatMap((across) =>
    [0, 0.5, 1].map((down) => {
      const [u, v] = [across * lens.width, down * lens.height];
      const ray = rayOf(lens, u, v, limit);
      return ray ? Math.hypot(lens.fx * ray[0] + lens.cx - u, lens.fy * ray[1] + lens.cy - v) : Infinity;
    }),
  );
  return Math.max(...shifts);
}
