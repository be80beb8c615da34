import { add, cross, normalize, scale, type Vec3 } from './vector.ts';

/** The unit vector at each angle round a unit tangent. */
export function spokesOf(tangent: Vec3): (angle: number) => Vec3 {
  const across = normalize(cross(tangent, Math.abs(tangent[0]) < 0.6 ? [1, 0, 0] : [0, 1, 0]));
  const up = cross(tangent, across);
  return (angle) => add(scale(across, Math.cos(angle)), scale(up, Math.sin(angle)));
}
