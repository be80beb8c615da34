import type { Mesh } from '../../compute/geometry/mesh.ts';
import { cross, dot, length, subtract, type Vec3, vectorAt } from '../../compute/geometry/vector.ts';

/** The signed solid angle that a triangle covers from `eye` (Van Oosterom and Strackee). */
export function solidAngleOf({ positions, indices }: Mesh, triangle: number, eye: Vec3): number {
  const a = subtract(vectorAt(positions, indices[3 * triangle]), eye);
  const b = subtract(vectorAt(positions, indices[3 * triangle + 1]), eye);
  const c = subtract(vectorAt(positions, indices[3 * triangle + 2]), eye);
  const below = length(a) * (length(b) * length(c) + dot(b, c)) + dot(a, b) * length(c) + dot(a, c) * length(b);
  return 2 * Math.atan2(dot(a, cross(b, c)), below);
}
