/**
 * A calibration in OpenCV's form, with the image's corner at (0, 0), so the first pixel's centre
 * is (0.5, 0.5). Camera axes: x right, y down, z forward.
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
}

export const MAX_IMAGE_SIDE = 65_536;

export function isDistorted({ radial, rational, tangential }: Lens): boolean {
  return [...radial, ...rational, ...tangential].some((term) => term !== 0);
}

export function radialFactor({ radial: k, rational: q }: Lens, r2: number): number {
  return (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[2]))) / (1 + r2 * (q[0] + r2 * (q[1] + r2 * q[2])));
}

/** The pixel position of the ray (x, y, 1). Only meaningful within `radiusLimit`. */
export function pixelOf(lens: Lens, x: number, y: number): [number, number] {
  const r2 = x * x + y * y;
  const factor = radialFactor(lens, r2);
  const [p1, p2] = lens.tangential;
  return [
    lens.fx * (x * factor + 2 * p1 * x * y + p2 * (r2 + 2 * x * x)) + lens.cx,
    lens.fy * (y * factor + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y) + lens.cy,
  ];
}

/**
 * The largest r of a ray (x, y, 1) that can be in the image. A distortion polynomial is fitted only
 * inside the image; further out it turns round and would fold far-off points back in.
 */
export function radiusLimit(lens: Lens): number {
  const corner = Math.hypot(
    Math.max(lens.cx, lens.width - lens.cx) / lens.fx,
    Math.max(lens.cy, lens.height - lens.cy) / lens.fy,
  );
  const tangentialReach = 3 * Math.hypot(...lens.tangential);
  const growth = 1.001;
  let [r, reached] = [corner / 16, 0];
  while (reached <= corner && r < 1e4) {
    const next = r * growth;
    const distorted = next * radialFactor(lens, next * next) - tangentialReach * next * next;
    if (!(distorted > reached)) return r;
    [r, reached] = [next, distorted];
  }
  return r * growth;
}
