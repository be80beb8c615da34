import { centreOf } from '../../geometry/bounds.ts';
import type { Extent } from '../../geometry/extent.ts';
import { aboutPivot, rotationOfDegrees, type Similarity } from '../../geometry/motion/similarity.ts';
import { add, type Vec3 } from '../../geometry/vector.ts';
import type { ParametersOf } from '../define-tool.ts';
import type { transform } from './declaration.ts';

type Settings = Partial<ParametersOf<typeof transform>>;

export function pivotOf({ bounds }: Extent, { pivot }: Settings): Vec3 {
  return pivot ?? centreOf(bounds);
}

/** What Transform's parameters do to data of this extent. The editor previews it. */
export function motionOf(extent: Extent, parameters: Settings): Similarity {
  const { move = [0, 0, 0], rotate = [0, 0, 0], scale = 1 } = parameters;
  const pivot = pivotOf(extent, parameters);
  return aboutPivot(rotationOfDegrees(rotate), scale, pivot, add(pivot, move));
}
