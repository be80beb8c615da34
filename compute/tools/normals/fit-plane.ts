/** Points whose second variance is under this share of their first lie along a line, and fix no plane. */
const LEAST_BREADTH = 1e-7;

/**
 * Writes the unit normal of the least-squares plane through `count` x, y, z triples, which should lie round zero.
 * Returns false, and writes nothing, if they lie on a line or at one place.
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
  return trace > 0 && leastAxis(xx / trace, xy / trace, xz / trace, yy / trace, yz / trace, zz / trace, normal);
}

/** The eigenvector of the least eigenvalue of a covariance matrix whose trace is one. */
function leastAxis(
  xx: number,
  xy: number,
  xz: number,
  yy: number,
  yz: number,
  zz: number,
  normal: Float64Array,
): boolean {
  const minors = xx * yy + yy * zz + zz * xx - xy * xy - xz * xz - yz * yz;
  if (minors < LEAST_BREADTH) return false;
  const determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz);
  // Newton's method climbs from zero to the least root of the characteristic cubic, and never passes it.
  let least = 0;
  for (let round = 0; round < 60; round++) {
    const step = (determinant - least * (minors - least * (1 - least))) / (minors - least * (2 - 3 * least));
    if (!(step > 1e-13 * minors)) break;
    least += step;
  }

  // Each row of the adjugate of (matrix - least) is a multiple of the eigenvector; the longest is the most exact.
  const a = xx - least;
  const b = yy - least;
  const c = zz - least;
  const alongX = b * c - yz * yz;
  const alongY = a * c - xz * xz;
  const alongZ = a * b - xy * xy;
  const pairXy = xz * yz - xy * c;
  const pairXz = xy * yz - xz * b;
  const pairYz = xy * xz - yz * a;
  const isX = alongX >= alongY && alongX >= alongZ;
  const isY = !isX && alongY >= alongZ;
  const x = isX ? alongX : isY ? pairXy : pairXz;
  const y = isX ? pairXy : isY ? alongY : pairYz;
  const z = isX ? pairXz : isY ? pairYz : alongZ;
  const length = Math.sqrt(x * x + y * y + z * z);
  if (!(length > 0)) return false;
  normal[0] = x / length;
  normal[1] = y / length;
  normal[2] = z / length;
  return true;
}
