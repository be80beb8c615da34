import type { Bounds } from '../../geometry/bounds.ts';
import { axisOf } from '../../geometry/cloud/point-fields.ts';
import type { UpAxis } from '../../geometry/layer.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';

/** The box between two opposite corners. One without a height leaves the box open at that end. */
export function boxBetween(from: readonly number[], to: readonly number[], up: UpAxis): Bounds {
  const complete = (corner: readonly number[], height: number): Vec3 => {
    const all = [...corner];
    if (all.length < 3) all.splice(axisOf(up), 0, height);
    return all as Vec3;
  };
  const [a, b] = [complete(from, -Infinity), complete(to, Infinity)];
  return { min: vec3((axis) => Math.min(a[axis], b[axis])), max: vec3((axis) => Math.max(a[axis], b[axis])) };
}
