import type { UpAxis } from '../geometry/frame.ts';
import { normalize, type Vec3 } from '../geometry/vector.ts';

export const UP_VECTORS: Record<UpAxis, Vec3> = { y: [0, 1, 0], z: [0, 0, 1] };

/** From the model towards the eye, for the three-quarter view that everything first opens in. */
export const FIRST_VIEW_DIRECTIONS: Record<UpAxis, Vec3> = {
  y: normalize([0.45, 0.35, 1]),
  z: normalize([0.55, -1, 0.75]),
};
