import type { Bounds } from '../bounds.ts';

/** `boundsOfPoints` for points `first` to `end`. It meets one type of array, which makes it several times as fast. */
export function boundsOfRun(points: Float64Array, first: number, end: number): Bounds {
  const box = Float64Array.of(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity);
  widen(box, points, 3 * first, 3 * end);
  return { min: [box[0], box[1], box[2]], max: [box[3], box[4], box[5]] };
}

/** Nothing follows the loop: V8 compiles a long one while it runs, and would leave that code at its end on every call. */
function widen(box: Float64Array, points: Float64Array, first: number, end: number): void {
  for (let at = first; at < end; at += 3) {
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    if (x < box[0]) box[0] = x;
    if (x > box[3]) box[3] = x;
    if (y < box[1]) box[1] = y;
    if (y > box[4]) box[4] = y;
    if (z < box[2]) box[2] = z;
    if (z > box[5]) box[5] = z;
  }
}
