import { cross, dot, normalize, scale, subtract, type Vec3, vectorAt } from '../../../geometry/vector.ts';
import { PlaneFit } from '../../spatial/plane-fit.ts';
import { Moments, Plane } from './moments.ts';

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
  const moments = new Moments().clear().addRun(points, 0, count);
  const plane = new Plane().fit(moments, new PlaneFit());
  const normal: Vec3 = [plane.nx, plane.ny, plane.nz];
  const u = normalize(cross(normal, Math.abs(plane.nx) < 0.7 ? [1, 0, 0] : [0, 1, 0]));
  const v = cross(normal, u);
  const turn =
    0.5 *
    Math.atan2(2 * moments.covariance(...u, ...v), moments.covariance(...u, ...u) - moments.covariance(...v, ...v));
  const widest = subtract(scale(u, Math.cos(turn)), scale(v, -Math.sin(turn)));
  const offsets = Array.from({ length: count }, (_, point) =>
    subtract(vectorAt(points, point), [plane.x, plane.y, plane.z]),
  );
  const axes = [widest, cross(normal, widest), normal].map((axis) =>
    scale(axis, offsets.reduce((sum, offset) => sum + dot(axis, offset) ** 3, 0) < 0 ? -1 : 1),
  );
  const keys = Float32Array.from(offsets.flatMap((offset) => axes.map((axis) => dot(axis, offset))));
  const byKey = (a: number, b: number): number =>
    keys[3 * a] - keys[3 * b] || keys[3 * a + 1] - keys[3 * b + 1] || keys[3 * a + 2] - keys[3 * b + 2] || a - b;
  return { axes: Float64Array.from(axes.flat()), keys, sorted: Int32Array.from(offsets.keys()).sort(byKey) };
}
