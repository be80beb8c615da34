import { leastAxis } from '../../geometry/least-axis.ts';

/** Points whose second variance is under this fraction of their first lie along a line, and fix no plane. */
const LEAST_BREADTH = 1e-7;
/** Under this fraction they are a line and its noise; under the next too, if they are about as thick as broad. */
const [NARROW, ROD, ROD_THICKNESS] = [0.1, 0.25, 0.3];

/** Points along a noisy `line` fix a plane, but it is that of their noise. */
export type Shape = 'plane' | 'line' | 'none';

/**
 * Writes the unit normal of the least-squares plane through `count` x, y, z triples, which should lie round zero.
 * There is none if they lie exactly on a line or at one place.
 */
export function fitPlane(offsets: Float64Array, count: number, normal: Float64Array): Shape {
  let x = 0;
  let y = 0;
  let z = 0;
  for (let at = 0; at < 3 * count; at += 3) {
    x += offsets[at];
    y += offsets[at + 1];
    z += offsets[at + 2];
  }
  x /= count;
  y /= count;
  z /= count;
  let xx = 0;
  let xy = 0;
  let xz = 0;
  let yy = 0;
  let yz = 0;
  let zz = 0;
  for (let at = 0; at < 3 * count; at += 3) {
    const dx = offsets[at] - x;
    const dy = offsets[at + 1] - y;
    const dz = offsets[at + 2] - z;
    xx += dx * dx;
    xy += dx * dy;
    xz += dx * dz;
    yy += dy * dy;
    yz += dy * dz;
    zz += dz * dz;
  }
  const trace = xx + yy + zz;
  const minors = xx * yy + yy * zz + zz * xx - xy * xy - xz * xz - yz * yz;
  if (!(minors > LEAST_BREADTH * trace * trace)) return 'none';
  const least = leastAxis(xx / trace, xy / trace, xz / trace, yy / trace, yz / trace, zz / trace, normal);
  if (!Number.isFinite(normal[0])) return 'none';
  // The other two variances, from their sum and their product.
  const half = (1 - least) / 2;
  const spread = Math.sqrt(Math.max(0, half * half - minors / (trace * trace) + 2 * half * least));
  const second = half - spread;
  return second < (least > ROD_THICKNESS * second ? ROD : NARROW) * (half + spread) ? 'line' : 'plane';
}
