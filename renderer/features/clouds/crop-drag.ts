import type { Ray } from 'three';
import { type Bounds, centreOf, diagonalOf } from '../../../compute/geometry/bounds.ts';
import { add, dot, scale, subtract, type Vec3, vec3 } from '../../../compute/geometry/vector.ts';

/** A face of the box, or with no `end` the whole box, which slides square to `axis`. */
export interface Handle {
  axis: number;
  end?: 'min' | 'max';
}

/** The sine of the least angle between a pointer's ray and the line or plane that it drags along. */
const LEAST_SLANT = 0.05;

export function placeOf(box: Bounds, { axis, end }: Handle): Vec3 {
  const centre = centreOf(box);
  return vec3((other) => (end && other === axis ? box[end] : centre)[other]);
}

/** Where a ray points to, on the line or plane that a handle moves in. Undefined if it is seen end on. */
export function pointedAt(box: Bounds, handle: Handle, ray: Ray): Vec3 | undefined {
  const { axis, end } = handle;
  const [place, eye, direction] = [placeOf(box, handle), ray.origin.toArray(), ray.direction.toArray()];
  const [offset, along] = [subtract(place, eye), direction[axis]];
  if (!end) return Math.abs(along) < LEAST_SLANT ? undefined : add(eye, scale(direction, offset[axis] / along));
  if (1 - along * along < LEAST_SLANT ** 2) return undefined;
  const shift = (along * dot(offset, direction) - offset[axis]) / (1 - along * along);
  return vec3((other) => place[other] + (other === axis ? shift : 0));
}

/** The box after a handle has moved, in short numbers. A face stops at the one opposite. */
export function movedBox(box: Bounds, { axis, end }: Handle, shift: Vec3): Bounds {
  const step = 10 ** Math.floor(Math.log10(diagonalOf(box) / 1000 || 1));
  const moved = (corner: Vec3, other: number): number =>
    Number((corner[other] + Math.round(shift[other] / step) * step).toPrecision(14));
  if (!end) {
    const slid = (corner: Vec3): Vec3 => vec3((other) => (other === axis ? corner[other] : moved(corner, other)));
    return { min: slid(box.min), max: slid(box.max) };
  }
  const face =
    end === 'min' ? Math.min(moved(box.min, axis), box.max[axis]) : Math.max(moved(box.max, axis), box.min[axis]);
  return { ...box, [end]: vec3((other) => (other === axis ? face : box[end][other])) };
}
