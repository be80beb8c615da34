import { UsageError } from '../../core/errors.ts';
import { normalize, type Vec3, vec3 } from '../../geometry/vector.ts';

/** A direction that the user typed, at unit length. */
export function unitVector(typed: readonly number[], name: string): Vec3 {
  const largest = Math.max(...typed.map(Math.abs));
  if (largest === 0) throw new UsageError(`the ${name} must not be 0,0,0`);
  return normalize(vec3((axis) => typed[axis] / largest));
}
