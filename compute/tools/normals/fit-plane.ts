import { leastAxis } from '../../geometry/least-axis.ts';

/** Points whose second variance is under this share of their first lie along a line, and fix no plane. */
const LEAST_BREADTH = 1e-7;

/**
 * Writes the unit normal of the least-squares plane through `count` x, y, z triples, which should lie round zero.
 * Returns false if they lie on a line or at one place.
 */
export function fitPlane(offsets: Float64Array, count: number, normal: Float64Array): boolean {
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
  if (!(minors > LEAST_BREADTH * trace * trace)) return false;
  leastAxis(xx / trace, xy / trace, xz / trace, yy / trace, yz / trace, zz / trace, normal);
  return Number.isFinite(normal[0]);
}
