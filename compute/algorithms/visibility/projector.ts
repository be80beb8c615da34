import { isDistorted, type Lens, radiusLimit } from '../../geometry/lens.ts';

/** `pixelOf` for inner loops, with the tests of the image's edges and of folding back; `lens.wgsl` on the CPU. */
export class Projector {
  /** Where the last ray that was placed lands. */
  u = 0.5;
  v = 0.5;
  readonly radiusLimit: number;
  private readonly squaredLimit: number;
  private readonly oneX = new Float64Array(1);
  private readonly oneY = new Float64Array(1);

  constructor(readonly lens: Lens) {
    this.radiusLimit = radiusLimit(lens);
    this.squaredLimit = isDistorted(lens) ? this.radiusLimit ** 2 : Infinity;
  }

  /** Whether the ray (x, y, 1) lands in the image. */
  place(x: number, y: number): boolean {
    const { oneX, oneY } = this;
    oneX[0] = x;
    oneY[0] = y;
    this.placeAll(oneX, oneY, 1);
    this.u = oneX[0];
    this.v = oneY[0];
    return this.u >= 0 && this.u < this.lens.width && this.v >= 0 && this.v < this.lens.height;
  }

  /** Turns rays into pixel positions, in place. One that would fold back gets an x of NaN. */
  placeAll(xs: Float64Array, ys: Float64Array, count: number): void {
    const { fx, fy, cx, cy, radial, radial8: k4 = 0, rational, tangential, prism, skew = 0, fisheye } = this.lens;
    const k1 = radial[0];
    const k2 = radial[1];
    const k3 = radial[2];
    const q1 = rational[0];
    const q2 = rational[1];
    const q3 = rational[2];
    const p1 = tangential[0];
    const p2 = tangential[1];
    const p3 = this.lens.tangentialGrowth?.[0] ?? 0;
    const p4 = this.lens.tangentialGrowth?.[1] ?? 0;
    const s1 = prism?.[0] ?? 0;
    const s2 = prism?.[1] ?? 0;
    const limit = this.squaredLimit;
    for (let i = 0; i < count; i++) {
      let x = xs[i];
      let y = ys[i];
      let r2 = x * x + y * y;
      if (!(r2 <= limit)) {
        xs[i] = Number.NaN;
        continue;
      }
      if (fisheye && r2 > 0) {
        const bend = Math.atan(Math.sqrt(r2)) / Math.sqrt(r2);
        x *= bend;
        y *= bend;
        r2 *= bend * bend;
      }
      const factor = (1 + r2 * (k1 + r2 * (k2 + r2 * (k3 + r2 * k4)))) / (1 + r2 * (q1 + r2 * (q2 + r2 * q3)));
      const growth = 1 + r2 * (p3 + r2 * p4);
      const sideways = 2 * growth * (p1 * y + p2 * x) + factor;
      const dy = y * sideways + (growth * p1 + s2) * r2;
      xs[i] = fx * (x * sideways + (growth * p2 + s1) * r2) + skew * dy + cx;
      ys[i] = fy * dy + cy;
    }
  }
}
