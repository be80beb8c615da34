// Both TypeScript and AssemblyScript read this file.

const MAX_ROUNDS = 60;
/** Points whose second variance is under this fraction of their first lie along a line, and fix no plane. */
const LEAST_BREADTH = 1e-7;

/**
 * Returns the least eigenvalue of a covariance matrix, and writes its unit eigenvector, which is the normal of the
 * least-squares plane. That is NaN where the points fix no plane.
 */
export function leastAxis(
  xx: number,
  xy: number,
  xz: number,
  yy: number,
  yz: number,
  zz: number,
  axis: Float64Array,
): number {
  const trace = xx + yy + zz;
  const minors = xx * yy + yy * zz + zz * xx - xy * xy - xz * xz - yz * yz;
  const determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz);
  // Newton's method climbs from zero to the least root of the characteristic cubic, and never passes it.
  let least = 0.0;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const slope = minors - least * (2 * trace - 3 * least);
    const step = (determinant - least * (minors - least * (trace - least))) / slope;
    if (!(slope > 1e-12 * trace * trace && step * trace > 1e-13 * minors)) break;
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
  axis[0] = x / length;
  axis[1] = y / length;
  axis[2] = z / length;
  return least;
}

/** A covariance matrix's least axis, and its three eigenvalues from the least up. False if the points fix no plane. */
export function principalAxes(
  xx: number,
  xy: number,
  xz: number,
  yy: number,
  yz: number,
  zz: number,
  normal: Float64Array,
  variances: Float64Array,
): boolean {
  const trace = xx + yy + zz;
  const each = 1 / trace;
  const minors = (xx * yy + yy * zz + zz * xx - xy * xy - xz * xz - yz * yz) * each * each;
  if (!(minors > LEAST_BREADTH)) {
    variances[0] = 0;
    variances[1] = 0;
    variances[2] = Math.max(0, trace);
    return false;
  }
  const least = leastAxis(xx * each, xy * each, xz * each, yy * each, yz * each, zz * each, normal);
  // The other two variances, from their sum and their product.
  const half = (1 - least) / 2;
  const spread = Math.sqrt(Math.max(0, half * half - minors + 2 * half * least));
  variances[0] = least * trace;
  variances[1] = (half - spread) * trace;
  variances[2] = (half + spread) * trace;
  return Number.isFinite(normal[0]);
}
