import type { Axes } from '../grid-frame.ts';
import { cross, length, normalize, type Vec3, vec3 } from '../vector.ts';

/** An image's right and top, and `towards` its viewer. `up` is at the top, or from above or below, x is to the right. */
export function axesFacing(towards: Vec3, up: Vec3): Axes {
  const side = cross(up, towards);
  const right: Vec3 = length(side) > 1e-9 ? normalize(side) : [1, 0, 0];
  // Adding zero leaves no negative zeros to be printed.
  return [right, cross(towards, right), towards].map((axis) => vec3((index) => axis[index] + 0)) as Axes;
}
