import type { CameraData } from '../../compute/geometry/camera.ts';

/**
 * A plain float64 z-buffer for each camera, over every point, with ties to the lowest index.
 * Rays further than `maxRadius` from the axis are outside the field of view.
 */
export function referenceViews(points: ArrayLike<number>, { cameras, lenses }: CameraData, maxRadius: number) {
  const views = new Uint16Array(points.length / 3);
  for (const { centre, rotation, lens } of cameras) {
    const { width, height, fx, fy, cx, cy, radial: k, rational: q, tangential: p } = lenses[lens];
    const nearest = new Map<number, { depth: number; point: number }>();
    for (let point = 0; point < views.length; point++) {
      const along = (row: number[]) =>
        row[0] * (points[3 * point] - centre[0]) +
        row[1] * (points[3 * point + 1] - centre[1]) +
        row[2] * (points[3 * point + 2] - centre[2]);
      const depth = along(rotation[2]);
      const [x, y] = [along(rotation[0]) / depth, along(rotation[1]) / depth];
      const r2 = x * x + y * y;
      if (!(depth > 0) || r2 > maxRadius ** 2) continue;
      const factor =
        (1 + k[0] * r2 + k[1] * r2 * r2 + k[2] * r2 * r2 * r2) / (1 + q[0] * r2 + q[1] * r2 * r2 + q[2] * r2 * r2 * r2);
      const u = fx * (x * factor + 2 * p[0] * x * y + p[1] * (r2 + 2 * x * x)) + cx;
      const v = fy * (y * factor + p[0] * (r2 + 2 * y * y) + 2 * p[1] * x * y) + cy;
      if (!(u >= 0 && u < width && v >= 0 && v < height)) continue;
      const pixel = Math.floor(v) * width + Math.floor(u);
      if (depth < (nearest.get(pixel)?.depth ?? Infinity)) nearest.set(pixel, { depth, point });
    }
    for (const { point } of nearest.values()) views[point]++;
  }
  return views;
}
