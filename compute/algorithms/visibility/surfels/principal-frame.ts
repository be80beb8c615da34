import { cross, dot, normalize, scale, subtract, type Vec3, vectorAt } from '../../../geometry/vector.ts';
import { PlaneFit } from '../../spatial/plane-fit.ts';

/** Some points as they are whatever way they were turned or listed. */
export interface PrincipalFrame {
  /** The principal axes, widest first, each pointing the way that the points are skewed. */
  axes: Float64Array;
  /** Each point's place along the three. */
  keys: Float32Array;
  /** The points in order along the first. */
  sorted: Int32Array;
}

export function inPrincipalFrame(points: Float32Array): PrincipalFrame {
  const count = points.length / 3;
  const plane = new PlaneFit();
  const isPlane = plane.fit(points, count);
  const offsets = Array.from({ length: count }, (_, point) =>
    subtract(vectorAt(points, point), vectorAt(plane.centre, 0)),
  );
  // Points on a line take any plane through it, and points at one place any plane at all.
  const line = offsets.find((offset) => dot(offset, offset) > 0) ?? [1, 0, 0];
  const normal = isPlane ? vectorAt(plane.normal, 0) : across(normalize(line));
  const u = across(normal);
  const v = cross(normal, u);
  const covariance = (a: Vec3, b: Vec3): number =>
    offsets.reduce((sum, offset) => sum + dot(a, offset) * dot(b, offset), 0);
  const turn = 0.5 * Math.atan2(2 * covariance(u, v), covariance(u, u) - covariance(v, v));
  const widest = subtract(scale(u, Math.cos(turn)), scale(v, -Math.sin(turn)));
  const axes = [widest, cross(normal, widest), normal].map((axis) =>
    scale(axis, offsets.reduce((sum, offset) => sum + dot(axis, offset) ** 3, 0) < 0 ? -1 : 1),
  );
  const keys = Float32Array.from(offsets.flatMap((offset) => axes.map((axis) => dot(axis, offset))));
  const byKey = (a: number, b: number): number =>
    keys[3 * a] - keys[3 * b] || keys[3 * a + 1] - keys[3 * b + 1] || keys[3 * a + 2] - keys[3 * b + 2] || a - b;
  return { axes: Float64Array.from(axes.flat()), keys, sorted: Int32Array.from(offsets.keys()).sort(byKey) };
}

function across(direction: Vec3): Vec3 {
  return normalize(cross(direction, Math.abs(direction[0]) < 0.7 ? [1, 0, 0] : [0, 1, 0]));
}
