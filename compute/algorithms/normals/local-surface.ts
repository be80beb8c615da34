import { solveSymmetric } from '../../geometry/cholesky.ts';
import { PlaneFit } from '../spatial/plane-fit.ts';

/** Holds back curvature and slope where the neighbours are too few, or too one-sided, to fix them. */
const [CURVATURE_RIDGE, SLOPE_RIDGE] = [2e-4, 1e-6];
const TERMS = 6;
const [LEAST_NEIGHBOURS, MOST_NEIGHBOURS] = [18, 64];

/** How many neighbours a fit needs to see through noise. */
export function neighboursFor(noise: number, spacing: number): number {
  return Math.min(MOST_NEIGHBOURS, Math.round(LEAST_NEIGHBOURS + (70 * noise) / spacing));
}

/**
 * A quadratic height field over the plane of a place's neighbours, by weighted least squares (Cazals and Pouget's jet,
 * 2005). Unlike a plane it neither shrinks a curved surface nor tilts at its border.
 */
export class LocalSurface {
  /** From the place to each neighbour. */
  readonly offsets: Float64Array;
  /** A neighbour of weight zero is left out of the fit. */
  readonly weights: Float64Array;
  /** After a fit: each neighbour's height above the surface. */
  readonly residuals: Float64Array;
  count = 0;
  /** No neighbour is farther. */
  radius = 0.5;
  /** Of unit length and either sign, at the place. */
  readonly normal = new Float64Array(3);
  /** From the place to the surface, along the normal. */
  height = 0.5;
  /** The neighbours' deviation from the surface, allowing for what the fit takes up. */
  roughness = 0.5;
  /** Their variance across their widest direction, over that along it: near zero for a line. */
  breadth = 0.5;
  /** How many neighbours of equal weight would fix the surface as well. */
  effectiveCount = 0.5;
  private readonly plane = new PlaneFit();
  private readonly local: Float64Array;
  private readonly matrix = new Float64Array(TERMS * TERMS);
  private readonly terms = new Float64Array(TERMS);

  constructor(capacity: number) {
    this.offsets = new Float64Array(3 * capacity);
    this.local = new Float64Array(3 * capacity);
    this.weights = new Float64Array(capacity);
    this.residuals = new Float64Array(capacity);
  }

  /** Takes the first `count` results of a search round x, y, z. Their weights fall to zero at `radius`. */
  gather(
    { points, masses }: { points: Float64Array; masses?: Float32Array },
    { indices, distances }: { indices: Int32Array; distances: Float64Array },
    count: number,
    x: number,
    y: number,
    z: number,
    radius: number,
  ): void {
    const { offsets, weights } = this;
    const perSquare = 1 / (radius * radius);
    for (let i = 0; i < count; i++) {
      const index = indices[i];
      offsets[3 * i] = points[3 * index] - x;
      offsets[3 * i + 1] = points[3 * index + 1] - y;
      offsets[3 * i + 2] = points[3 * index + 2] - z;
      weights[i] = Math.max(0, 1 - distances[i] * perSquare) * (masses ? masses[index] : 1);
    }
    this.count = count;
    this.radius = radius;
  }

  /** False if the neighbours fix no plane. */
  fit(): boolean {
    if (!this.fitPlane()) return false;
    const { offsets, local, terms, weights, residuals, normal, radius } = this;
    const nx = this.plane.normal[0];
    const ny = this.plane.normal[1];
    const nz = this.plane.normal[2];
    // Two axes in the plane, with no branch on its direction (Duff and others, 2017).
    const sign = nz < 0 ? -1 : 1;
    const a = -1 / (sign + nz);
    const ux = 1 + sign * nx * nx * a;
    const uy = sign * nx * ny * a;
    const uz = -sign * nx;
    const vx = nx * ny * a;
    const vy = sign + ny * ny * a;
    const vz = -ny;
    const perRadius = 1 / radius;
    for (let at = 0; at < 3 * this.count; at += 3) {
      const x = offsets[at] * perRadius;
      const y = offsets[at + 1] * perRadius;
      const z = offsets[at + 2] * perRadius;
      local[at] = x * ux + y * uy + z * uz;
      local[at + 1] = x * vx + y * vy + z * vz;
      local[at + 2] = x * nx + y * ny + z * nz;
    }
    if (!this.fitHeights()) return false;

    let total = 0;
    let squares = 0;
    for (let i = 0; i < this.count; i++) {
      const u = local[3 * i];
      const v = local[3 * i + 1];
      const fitted = terms[0] + u * (terms[1] + terms[3] * u + terms[4] * v) + v * (terms[2] + terms[5] * v);
      residuals[i] = radius * (local[3 * i + 2] - fitted);
      total += weights[i];
      squares += weights[i] * residuals[i] * residuals[i];
    }
    this.roughness = Math.sqrt(squares / total / Math.max(0.2, 1 - TERMS / this.effectiveCount));
    const cosine = 1 / Math.sqrt(1 + terms[1] * terms[1] + terms[2] * terms[2]);
    normal[0] = cosine * (nx - terms[1] * ux - terms[2] * vx);
    normal[1] = cosine * (ny - terms[1] * uy - terms[2] * vy);
    normal[2] = cosine * (nz - terms[1] * uz - terms[2] * vz);
    this.height = cosine * radius * terms[0];
    return true;
  }

  private fitPlane(): boolean {
    const { offsets, weights, plane } = this;
    let total = 0;
    let squares = 0;
    let x = 0;
    let y = 0;
    let z = 0;
    let xx = 0;
    let xy = 0;
    let xz = 0;
    let yy = 0;
    let yz = 0;
    let zz = 0;
    for (let i = 0; i < this.count; i++) {
      const weight = weights[i];
      const wx = weight * offsets[3 * i];
      const wy = weight * offsets[3 * i + 1];
      const wz = weight * offsets[3 * i + 2];
      total += weight;
      squares += weight * weight;
      x += wx;
      y += wy;
      z += wz;
      xx += wx * offsets[3 * i];
      xy += wx * offsets[3 * i + 1];
      xz += wx * offsets[3 * i + 2];
      yy += wy * offsets[3 * i + 1];
      yz += wy * offsets[3 * i + 2];
      zz += wz * offsets[3 * i + 2];
    }
    const each = 1 / total;
    this.effectiveCount = (total * total) / squares;
    const isPlane = plane.fitCovariance(
      xx - x * x * each,
      xy - x * y * each,
      xz - x * z * each,
      yy - y * y * each,
      yz - y * z * each,
      zz - z * z * each,
    );
    this.breadth = isPlane ? plane.variances[1] / plane.variances[2] : 0;
    return isPlane;
  }

  /** Solves for the terms in 1, u, v, uu, uv and vv. */
  private fitHeights(): boolean {
    const { local, weights, matrix, terms } = this;
    // `sIJ` sums u to the I times v to the J.
    let s00 = 0;
    let s10 = 0;
    let s01 = 0;
    let s20 = 0;
    let s11 = 0;
    let s02 = 0;
    let s30 = 0;
    let s21 = 0;
    let s12 = 0;
    let s03 = 0;
    let s40 = 0;
    let s31 = 0;
    let s22 = 0;
    let s13 = 0;
    let s04 = 0;
    for (let term = 0; term < TERMS; term++) terms[term] = 0;
    for (let i = 0; i < this.count; i++) {
      const u = local[3 * i];
      const v = local[3 * i + 1];
      const height = local[3 * i + 2];
      const w = weights[i];
      const wuu = w * u * u;
      const wuv = w * u * v;
      const wvv = w * v * v;
      s00 += w;
      s10 += w * u;
      s01 += w * v;
      s20 += wuu;
      s11 += wuv;
      s02 += wvv;
      s30 += wuu * u;
      s21 += wuu * v;
      s12 += wvv * u;
      s03 += wvv * v;
      s40 += wuu * u * u;
      s31 += wuu * u * v;
      s22 += wuu * v * v;
      s13 += wvv * u * v;
      s04 += wvv * v * v;
      terms[0] += w * height;
      terms[1] += w * u * height;
      terms[2] += w * v * height;
      terms[3] += wuu * height;
      terms[4] += wuv * height;
      terms[5] += wvv * height;
    }
    matrix[0] = s00;
    matrix[6] = s10;
    matrix[7] = s20 + SLOPE_RIDGE * s00;
    matrix[12] = s01;
    matrix[13] = s11;
    matrix[14] = s02 + SLOPE_RIDGE * s00;
    matrix[18] = s20;
    matrix[19] = s30;
    matrix[20] = s21;
    matrix[21] = s40 + CURVATURE_RIDGE * s00;
    matrix[24] = s11;
    matrix[25] = s21;
    matrix[26] = s12;
    matrix[27] = s31;
    matrix[28] = s22 + 0.5 * CURVATURE_RIDGE * s00;
    matrix[30] = s02;
    matrix[31] = s12;
    matrix[32] = s03;
    matrix[33] = s22;
    matrix[34] = s13;
    matrix[35] = s04 + CURVATURE_RIDGE * s00;
    return solveSymmetric(matrix, terms, TERMS);
  }
}
