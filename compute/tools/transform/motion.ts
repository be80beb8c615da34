import { type Bounds, centreOf, sizeOf } from '../../geometry/bounds.ts';
import type { Rotation } from '../../geometry/camera.ts';
import type { Extent } from '../../geometry/extent.ts';
import { WORLD_AXES } from '../../geometry/grid-frame.ts';
import {
  aboutPivot,
  movedBounds,
  rotationOfDegrees,
  type Similarity,
  turnedFurther,
} from '../../geometry/motion/similarity.ts';
import { add, type Vec3 } from '../../geometry/vector.ts';
import type { ParametersOf } from '../define-tool.ts';
import type { transform } from './declaration.ts';

type Settings = Partial<ParametersOf<typeof transform>>;

export function pivotOf({ bounds }: Extent, { pivot }: Settings): Vec3 {
  return pivot ?? centreOf(bounds);
}

/** The mirror, then the turn that `lays` a face down, and then the rotation. */
export function turnOf(
  { mirror = 'none', rotate = [0, 0, 0] }: Settings,
  lays?: (mirror: Rotation) => Rotation,
): Rotation {
  const flip = WORLD_AXES.map((row, axis) =>
    row.map((term) => (term && 'xyz'[axis] === mirror ? -1 : term)),
  ) as Rotation;
  return turnedFurther(lays ? turnedFurther(flip, lays(flip)) : flip, rotationOfDegrees(rotate));
}

/** The factor that the parameters ask for, given the bounds of the turned layer. */
export function factorOf(bounds: Bounds, { scale = 1, size, along = 'longest' }: Settings): number {
  if (size === undefined) return scale;
  return size / (along === 'longest' ? Math.max(...sizeOf(bounds)) : sizeOf(bounds)['xyz'.indexOf(along)]);
}

/** What Transform's parameters do to data of this extent. The editor previews it, with the turned box for the data's. */
export function motionOf(
  extent: Extent,
  parameters: Settings,
  rotation = turnOf(parameters),
  turnedBounds = movedBounds({ rotation, scale: 1, shift: [0, 0, 0] }, extent.bounds),
): Similarity {
  const pivot = pivotOf(extent, parameters);
  const factor = factorOf(turnedBounds, parameters);
  return aboutPivot(rotation, Number.isFinite(factor) ? factor : 1, pivot, add(pivot, parameters.move ?? [0, 0, 0]));
}
