import { centreOf } from '../../geometry/bounds.ts';
import type { Extent } from '../../geometry/extent.ts';
import type { ParameterValues } from '../../geometry/layer.ts';
import { aboutPivot, rotationOfDegrees, type Similarity } from '../../geometry/motion/similarity.ts';
import { add, type Vec3 } from '../../geometry/vector.ts';

export function pivotOf({ bounds }: Extent, { pivot }: ParameterValues): Vec3 {
  return (pivot as Vec3 | undefined) ?? centreOf(bounds);
}

/** What Transform's parameters do to data of this extent. The editor previews it. */
export function motionOf(extent: Extent, parameters: ParameterValues): Similarity {
  const { move = [0, 0, 0], rotate = [0, 0, 0], scale = 1 } = parameters;
  const pivot = pivotOf(extent, parameters);
  return aboutPivot(rotationOfDegrees(rotate as Vec3), scale as number, pivot, add(pivot, move as Vec3));
}
