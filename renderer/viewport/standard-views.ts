import type { UpAxis } from '../../compute/geometry/frame.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import { viewer } from './editor-viewer.ts';

/** From the model to the eye, with y up. */
export const SIDES = {
  Front: [0, 0, 1],
  Back: [0, 0, -1],
  Left: [-1, 0, 0],
  Right: [1, 0, 0],
  Top: [0, 1, 0],
  Bottom: [0, -1, 0],
} satisfies Record<string, Vec3>;

export type Side = keyof typeof SIDES;
export const SIDE_NAMES = Object.keys(SIDES) as Side[];

/** Takes a direction from axes with y up to those with `up` up. */
export function upright([x, y, z]: Vec3, up: UpAxis): Vec3 {
  return up === 'y' ? [x, y, z] : [x, -z, y];
}

export function viewFrom(side: Side): void {
  viewer.lookThrough(undefined);
  viewer.orbit.lookFrom(upright(SIDES[side], viewer.viewpoint.up));
}
