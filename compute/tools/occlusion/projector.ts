import { isDistorted, type Lens, radiusLimit } from '../../geometry/lens.ts';

/** `pixelOf` for inner loops, with the tests of the image's edges and of folding back; `lens.wgsl` on the CPU. */
export class Projector {
  /** Where the last ray that was placed lands. */
  u = 0.5;
  v = 0.5;
  readonly radiusLimit: number;
  private readonly isDistorted: boolean;
  private readonly isFisheye: boolean;
  private readonly terms: Float64Array;

  constructor(readonly lens: Lens) {
    const { width, height, fx, fy, cx, cy, radial, radial8 = 0, rational, tangential, prism = [0, 0], skew = 0 } = lens;
    this.radiusLimit = radiusLimit(lens);
    this.isDistorted = isDistorted(lens);
    this.isFisheye = lens.fisheye === true;
    this.terms = Float64Array.of(
      width,
      height,
      fx,
      fy,
      cx,
      cy,
      ...radial,
      radial8,
      ...rational,
      ...tangential,
      ...prism,
      skew,
    );
  }

  /** Whether the ray (x, y, 1) lands in the image. */
  place(x: number, y: number): boolean {
    const { terms } = this;
    if (this.isDistorted) return this.placeDistorted(x, y);
    this.u = terms[2] * x + terms[4];
    this.v = terms[3] * y + terms[5];
    return this.u >= 0 && this.u < terms[0] && this.v >= 0 && this.v < terms[1];
  }

  private placeDistorted(rayX: number, rayY: number): boolean {
    const t = this.terms;
    let r2 = rayX * rayX + rayY * rayY;
    if (!(r2 <= this.radiusLimit * this.radiusLimit)) return false;
    const bend = this.isFisheye && r2 > 0 ? Math.atan(Math.sqrt(r2)) / Math.sqrt(r2) : 1;
    const x = rayX * bend;
    const y = rayY * bend;
    r2 *= bend * bend;
    const factor =
      (1 + r2 * (t[6] + r2 * (t[7] + r2 * (t[8] + r2 * t[9])))) / (1 + r2 * (t[10] + r2 * (t[11] + r2 * t[12])));
    const sideways = 2 * (t[13] * y + t[14] * x) + factor;
    const dy = y * sideways + (t[13] + t[16]) * r2;
    this.u = t[2] * (x * sideways + (t[14] + t[15]) * r2) + t[17] * dy + t[4];
    this.v = t[3] * dy + t[5];
    return this.u >= 0 && this.u < t[0] && this.v >= 0 && this.v < t[1];
  }
}
