import type { Bounds } from '../../geometry/bounds.ts';
import { axisOf, roundedOutwards } from '../../geometry/cloud/point-fields.ts';
import type { UpAxis } from '../../geometry/frame.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';

/** A box in short numbers that just holds `bounds`. */
export function boxRound({ min, max }: Bounds): Bounds {
  const corner = (end: number): Vec3 => vec3((axis) => roundedOutwards(min[axis], max[axis])[end]);
  return { min: corner(0), max: corner(1) };
}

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
