import type { Camera, CameraData } from '../../compute/geometry/camera.ts';
import type { Lens } from '../../compute/geometry/lens.ts';
import { dot, subtract, type Vec3, vectorAt } from '../../compute/geometry/vector.ts';

/** A point's place in a photo, by the textbook formulas. Rays further than `maxRadius` from the axis are outside it. */
export function referencePixel(point: Vec3, { centre, rotation }: Camera, lens: Lens, maxRadius: number) {
  const { width, height, fx, fy, cx, cy, radial: k, rational: q, tangential: p } = lens;
  const { radial8 = 0, prism = [0, 0], skew = 0 } = lens;
  const offset = subtract(point, centre);
  const depth = dot(rotation[2], offset);
  let [x, y] = [dot(rotation[0], offset) / depth, dot(rotation[1], offset) / depth];
  const r = Math.sqrt(x * x + y * y);
  if (!(depth > 0) || r > maxRadius) return undefined;
  if (lens.fisheye && r > 0) [x, y] = [(x * Math.atan(r)) / r, (y * Math.atan(r)) / r];
  const r2 = x * x + y * y;
  const [r4, r6] = [r2 * r2, r2 * r2 * r2];
  const factor = (1 + k[0] * r2 + k[1] * r4 + k[2] * r6 + radial8 * r4 * r4) / (1 + q[0] * r2 + q[1] * r4 + q[2] * r6);
  const dx = x * factor + 2 * p[0] * x * y + p[1] * (r2 + 2 * x * x) + prism[0] * r2;
  const dy = y * factor + p[0] * (r2 + 2 * y * y) + 2 * p[1] * x * y + prism[1] * r2;
  const [u, v] = [fx * dx + skew * dy + cx, fy * dy + cy];
  return u >= 0 && u < width && v >= 0 && v < height ? { u, v, depth } : undefined;
}

/** A plain float64 z-buffer over every point, with ties to the lowest index. */
export function referenceZBuffer(points: ArrayLike<number>, camera: Camera, lens: Lens, maxRadius: number) {
  const nearest = new Map<number, { depth: number; point: number }>();
  for (let point = 0; point < points.length / 3; point++) {
    const place = referencePixel(vectorAt(points, point), camera, lens, maxRadius);
    if (!place) continue;
    const pixel = Math.floor(place.v) * lens.width + Math.floor(place.u);
    if (place.depth < (nearest.get(pixel)?.depth ?? Infinity)) nearest.set(pixel, { depth: place.depth, point });
  }
  return nearest;
}

/** How many cameras have each point as the nearest of a pixel. */
export function referenceViews(points: ArrayLike<number>, { cameras, lenses }: CameraData, maxRadius: number) {
  const views = new Uint16Array(points.length / 3);
  for (const camera of cameras)
    for (const { point } of referenceZBuffer(points, camera, lenses[camera.lens], maxRadius).values()) views[point]++;
  return views;
}
