import { centreOf } from '../../geometry/bounds.ts';
import { boundsOf, type LayerData, type ParameterValues } from '../../geometry/layer.ts';
import { aboutPivot, rotationOfDegrees, type Similarity } from '../../geometry/motion/similarity.ts';
import { add, type Vec3 } from '../../geometry/vector.ts';

export function pivotOf(data: LayerData, { pivot }: ParameterValues): Vec3 {
  const bounds = boundsOf(data);
  return (pivot as Vec3 | undefined) ?? (bounds ? centreOf(bounds) : [0, 0, 0]);
}

/** What Transform's parameters do to this data. The editor previews it. */
export function motionOf(data: LayerData, parameters: ParameterValues): Similarity {
  const { move = [0, 0, 0], rotate = [0, 0, 0], scale = 1 } = parameters;
  const pivot = pivotOf(data, parameters);
  return aboutPivot(rotationOfDegrees(rotate as Vec3), scale as number, pivot, add(pivot, move as Vec3));
}
