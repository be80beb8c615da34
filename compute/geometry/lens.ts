/**
 * A calibration in OpenCV's form, with the image's corner at (0, 0), so the first pixel's centre
 * is (0.5, 0.5). Camera axes: x right, y down, z forward. `pixelOf` defines what each term does.
 */
export interface Lens {
  width: number;
  height: number;
  fx: number;
  fy: number;
  cx: number;
  cy: number;
  /** The radial factor's numerator: terms in r², r⁴ and r⁶. */
  radial: [number, number, number];
  /** Its denominator, likewise. */
  rational: [number, number, number];
  tangential: [number, number];
  /** The tangential shift is scaled by one plus these times r² and r⁴: Metashape's p3 and p4. */
  tangentialGrowth?: [number, number];
  /** The numerator's term in r⁸. */
  radial8?: number;
  /** A ray is first scaled so that its radius is its angle from the axis. Every other term acts on the result. */
  fisheye?: boolean;
  /** Thin-prism terms: these times r² are added to x and to y. */
  prism?: [number, number];
  /** Pixels added to u for each unit of distorted y. */
  skew?: number;
  /** What the calibration's file has and this model lacks. */
  unapplied?: UnappliedTerms[];
}

export interface UnappliedTerms {
  name: string;
  /** About how far they move a pixel. Absent where the file does not tell. */
  pixels?: number;
}

export const MAX_IMAGE_SIDE = 65_536;

/** Rays are (x, y, 1), which cannot reach 90°, so a fisheye is used out to this angle from its axis. */
export const MAX_FISHEYE_ANGLE = (88 * Math.PI) / 180;

/** Whether a ray's pixel is anything but (fx·x + cx, fy·y + cy). */
export function isDistorted({ radial, rational, tangential, radial8 = 0, fisheye, prism, skew = 0 }: Lens): boolean {
  const terms = [...radial, ...rational, ...tangential, radial8, ...(prism ?? []), skew];
  return fisheye === true || terms.some((term) => term !== 0);
}

/** For a fisheye, `r2` is the square of the angle. */
export function radialFactor({ radial: k, rational: q, radial8 = 0 }: Lens, r2: number): number {
  return (1 + r2 * (k[0] + r2 * (k[1] + r2 * (k[2] + r2 * radial8)))) / (1 + r2 * (q[0] + r2 * (q[1] + r2 * q[2])));
}

function tangentialFactor({ tangentialGrowth: growth }: Lens, r2: number): number {
  return growth ? 1 + r2 * (growth[0] + r2 * growth[1]) : 1;
}

function distort(lens: Lens, x: number, y: number): [number, number] {
  const r2 = x * x + y * y;
  const factor = radialFactor(lens, r2);
  const growth = tangentialFactor(lens, r2);
  const [p1, p2] = [growth * lens.tangential[0], growth * lens.tangential[1]];
  return [
    x * factor + 2 * p1 * x * y + p2 * (r2 + 2 * x * x) + (lens.prism?.[0] ?? 0) * r2,
    y * factor + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y + (lens.prism?.[1] ?? 0) * r2,
  ];
}

/** The pixel position of the ray (x, y, 1). Only meaningful within `radiusLimit`. */
export function pixelOf(lens: Lens, x: number, y: number): [number, number] {
  const r = lens.fisheye ? Math.hypot(x, y) : 0;
  const bend = r > 0 ? Math.atan(r) / r : 1;
  const [dx, dy] = distort(lens, x * bend, y * bend);
  return [lens.fx * dx + (lens.skew ?? 0) * dy + lens.cx, lens.fy * dy + lens.cy];
}

function distortedOfPixel({ fx, fy, cx, cy, skew = 0 }: Lens, u: number, v: number): [number, number] {
  const y = (v - cy) / fy;
  return [(u - cx - skew * y) / fx, y];
}

/**
 * The largest r of a ray (x, y, 1) that can be in the image, for a fisheye too. A distortion polynomial
 * is fitted only inside the image; further out it turns round and would fold far-off points back in.
 */
export function radiusLimit(lens: Lens): number {
  const corner = Math.max(
    ...[0, lens.width].flatMap((u) => [0, lens.height].map((v) => Math.hypot(...distortedOfPixel(lens, u, v)))),
  );
  const [tangentialReach, prismReach] = [3 * Math.hypot(...lens.tangential), Math.hypot(...(lens.prism ?? []))];
  const most = lens.fisheye ? MAX_FISHEYE_ANGLE : 1e4;
  const growth = 1.001;
  let [r, reached] = [Math.min(corner, 1) / 16, 0];
  while (r < most) {
    const next = r * growth;
    const sidewaysReach = tangentialReach * Math.abs(tangentialFactor(lens, next * next)) + prismReach;
    const distorted = next * radialFactor(lens, next * next) - sidewaysReach * next * next;
    if (!(distorted > reached)) break;
    r = next;
    if (reached > corner) break;
    reached = distorted;
  }
  return lens.fisheye ? Math.tan(Math.min(r, most)) : r;
}

/**
 * The inverse of `pixelOf`: the x and y of the ray (x, y, 1) through a pixel position. Undefined where no
 * ray within `limit` lands, as in the black corners of a fisheye's picture. Pass `limit` when calling often.
 */
export function rayOf(lens: Lens, u: number, v: number, limit = radiusLimit(lens)): [number, number] | undefined {
  const [wantedX, wantedY] = distortedOfPixel(lens, u, v);
  const most = lens.fisheye ? Math.atan(limit) : limit;
  const nudge = 1e-7;
  // Newton's method from the axis, whose first step is the ideal lens's answer.
  let [x, y] = [0, 0];
  for (let step = 0; step < 50; step++) {
    const [atX, atY] = distort(lens, x, y);
    const [missX, missY] = [wantedX - atX, wantedY - atY];
    const r = Math.hypot(x, y);
    if (Math.hypot(missX, missY) < 1e-12) {
      const unbend = lens.fisheye && r > 0 ? Math.tan(r) / r : 1;
      return [x * unbend, y * unbend];
    }
    const [byX, byY] = [distort(lens, x + nudge, y), distort(lens, x, y + nudge)];
    const [a, b, c, d] = [byX[0] - atX, byY[0] - atX, byX[1] - atY, byY[1] - atY];
    const inverse = nudge / (a * d - b * c);
    x += (d * missX - b * missY) * inverse;
    y += (a * missY - c * missX) * inverse;
    // A step past the limit would find the folded-back answer, so it goes only half way there.
    const reach = Math.hypot(x, y);
    if (reach > most) [x, y] = [x, y].map((value) => (value * (r + most)) / 2 / reach);
  }
  return undefined;
}
