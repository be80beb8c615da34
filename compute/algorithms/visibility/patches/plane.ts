import { leastAxis } from '../../spatial/least-axis.ts';
import { MAX_POINTS, points } from './point-tree.ts';

/** The points p with n · p = offset, for a unit normal n. */
export interface Plane {
  nx: number;
  ny: number;
  nz: number;
  offset: number;
}

export interface PlaneFit extends Plane {
  /** The root mean square distance of the points from it. */
  roughness: number;
  /** Between points, if they were a square grid. */
  spacing: number;
  /** How many rows that grid would have across its narrower side. */
  rows: number;
  /** The points' extent along their longest direction. */
  length: number;
}

/** More would barely improve a fit. */
const MAX_FITTED_POINTS = 48;
/** The points that the functions here work on. */
export const members = new Int32Array(MAX_POINTS);
const normal = new Float64Array(3);

/** The least-squares plane of the first `count` members. */
export function fitPlane(count: number): PlaneFit {
  // An odd step does not keep time with a grid in Morton order.
  const step = count <= MAX_FITTED_POINTS ? 1 : Math.floor(count / MAX_FITTED_POINTS) | 1;
  const x0 = points[3 * members[0]];
  const y0 = points[3 * members[0] + 1];
  const z0 = points[3 * members[0] + 2];
  let n = 0;
  let mx = 0;
  let my = 0;
  let mz = 0;
  let xx = 0;
  let xy = 0;
  let xz = 0;
  let yy = 0;
  let yz = 0;
  let zz = 0;
  for (let i = 0; i < count; i += step, n++) {
    const at = 3 * members[i];
    const x = points[at] - x0;
    const y = points[at + 1] - y0;
    const z = points[at + 2] - z0;
    mx += x;
    my += y;
    mz += z;
    xx += x * x;
    xy += x * y;
    xz += x * z;
    yy += y * y;
    yz += y * z;
    zz += z * z;
  }
  mx /= n;
  my /= n;
  mz /= n;
  const fit = fitOfCovariance(
    xx / n - mx * mx,
    xy / n - mx * my,
    xz / n - mx * mz,
    yy / n - my * my,
    yz / n - my * mz,
    zz / n - mz * mz,
    count,
  );
  fit.offset = fit.nx * (x0 + mx) + fit.ny * (y0 + my) + fit.nz * (z0 + mz);
  return fit;
}

function fitOfCovariance(
  xx: number,
  xy: number,
  xz: number,
  yy: number,
  yz: number,
  zz: number,
  count: number,
): PlaneFit {
  const trace = xx + yy + zz;
  const minors = xx * yy + xx * zz + yy * zz - xy * xy - xz * xz - yz * yz;
  const least = leastAxis(xx, xy, xz, yy, yz, zz, normal);
  const half = (trace - least) / 2;
  const swing = Math.sqrt(Math.max(0, half * half - (minors - 2 * half * least)));
  const most = half + swing;
  const middle = Math.max(0, half - swing);

  let nx = normal[0];
  let ny = normal[1];
  let nz = normal[2];
  if (!(middle > 1e-9 * most && Number.isFinite(nx)))
    [nx, ny, nz] = xx > zz ? [xy, -xx, 0] : yy + zz > 0 ? [0, -zz - yy, yz] : [0, 0, 1];
  const scale = 1 / (Math.sqrt(nx * nx + ny * ny + nz * nz) || 1);
  return {
    nx: nx * scale,
    ny: ny * scale,
    nz: nz * scale,
    offset: 0,
    roughness: Math.sqrt(least),
    spacing: Math.sqrt((12 * Math.sqrt(most * middle)) / count),
    rows: most > 0 ? Math.sqrt(count * Math.sqrt(middle / most)) : 0,
    length: Math.sqrt(12 * Math.max(0, most)),
  };
}

/** The greatest distance of the members from a plane, or the first that is over `enough`. */
export function thicknessOf(count: number, { nx, ny, nz, offset }: Plane, enough = Infinity): number {
  let most = 0;
  for (let i = 0; i < count && most <= enough; i++) {
    const at = 3 * members[i];
    const distance = Math.abs(nx * points[at] + ny * points[at + 1] + nz * points[at + 2] - offset);
    if (distance > most) most = distance;
  }
  return most;
}

export function countInliers(count: number, { nx, ny, nz, offset }: Plane, tolerance: number): number {
  let inliers = 0;
  for (let i = 0; i < count; i++) {
    const at = 3 * members[i];
    inliers += +(Math.abs(nx * points[at] + ny * points[at + 1] + nz * points[at + 2] - offset) <= tolerance);
  }
  return inliers;
}

/** Keeps the members that are within `tolerance` of a plane, and counts them. */
export function keepInliers(count: number, { nx, ny, nz, offset }: Plane, tolerance: number): number {
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const at = 3 * members[i];
    members[kept] = members[i];
    kept += +(Math.abs(nx * points[at] + ny * points[at + 1] + nz * points[at + 2] - offset) <= tolerance);
  }
  return kept;
}

/** Its numbers are NaN if the three points are in line. */
export function planeThrough(a: number, b: number, c: number): Plane {
  const x = points[3 * a];
  const y = points[3 * a + 1];
  const z = points[3 * a + 2];
  const ux = points[3 * b] - x;
  const uy = points[3 * b + 1] - y;
  const uz = points[3 * b + 2] - z;
  const vx = points[3 * c] - x;
  const vy = points[3 * c + 1] - y;
  const vz = points[3 * c + 2] - z;
  const nx = uy * vz - uz * vy;
  const ny = uz * vx - ux * vz;
  const nz = ux * vy - uy * vx;
  const scale = 1 / Math.sqrt(nx * nx + ny * ny + nz * nz);
  return { nx: nx * scale, ny: ny * scale, nz: nz * scale, offset: (nx * x + ny * y + nz * z) * scale };
}
