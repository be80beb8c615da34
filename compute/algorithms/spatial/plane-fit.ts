import { principalAxes } from './least-axis.ts';

/** The least-squares plane of some points, by their principal components. One is made once, and fitted many times. */
export class PlaneFit {
  /** Of unit length and either sign. Meaningless after a fit that returned false. */
  readonly normal = new Float64Array(3);
  /** The points' mean, after `fit`. */
  readonly centre = new Float64Array(3);
  /** The points' variance along the normal, then along the plane's narrower and wider axes. */
  readonly variances = new Float64Array(3);

  /** Fits the first `count` x, y, z triples, or those that `indices` names. False if they lie on a line or at one place. */
  fit(points: Float64Array | Float32Array, count: number, indices?: Int32Array): boolean {
    // Sums about one of the points lose nothing far from the origin.
    const base = indices ? 3 * indices[0] : 0;
    const x0 = points[base];
    const y0 = points[base + 1];
    const z0 = points[base + 2];
    let x = 0;
    let y = 0;
    let z = 0;
    let xx = 0;
    let xy = 0;
    let xz = 0;
    let yy = 0;
    let yz = 0;
    let zz = 0;
    for (let i = 1; i < count; i++) {
      const at = 3 * (indices ? indices[i] : i);
      const dx = points[at] - x0;
      const dy = points[at + 1] - y0;
      const dz = points[at + 2] - z0;
      x += dx;
      y += dy;
      z += dz;
      xx += dx * dx;
      xy += dx * dy;
      xz += dx * dz;
      yy += dy * dy;
      yz += dy * dz;
      zz += dz * dz;
    }
    const each = 1 / count;
    x *= each;
    y *= each;
    z *= each;
    this.centre[0] = x0 + x;
    this.centre[1] = y0 + y;
    this.centre[2] = z0 + z;
    return this.fitCovariance(
      xx * each - x * x,
      xy * each - x * y,
      xz * each - x * z,
      yy * each - y * y,
      yz * each - y * z,
      zz * each - z * z,
    );
  }

  /** As `fit`, for points whose moments are summed already. It leaves `centre` alone. */
  fitCovariance(xx: number, xy: number, xz: number, yy: number, yz: number, zz: number): boolean {
    return principalAxes(xx, xy, xz, yy, yz, zz, this.normal, this.variances);
  }
}
