import { type Bounds, boundsOfPoints } from '../geometry/bounds.ts';
import type { UpAxis } from '../geometry/frame.ts';
import type { LayerData } from '../geometry/layer.ts';
import { add, normalize, type Vec3 } from '../geometry/vector.ts';
import { cameraLines } from './camera-lines.ts';
import { mainBoundsOf } from './cloud-sample.ts';

export const UP_VECTORS: Record<UpAxis, Vec3> = { y: [0, 1, 0], z: [0, 0, 1] };

/** From the model towards the eye, for the three-quarter view that everything first opens in. */
export const FIRST_VIEW_DIRECTIONS: Record<UpAxis, Vec3> = {
  y: normalize([0.45, 0.35, 1]),
  z: normalize([0.55, -1, 0.75]),
};

/** What a view has to take in to show the data. */
export function boundsToFrame(data: LayerData): Bounds | null {
  if (data.kind === 'cloud') return data.bounds && mainBoundsOf(data);
  if (data.kind !== 'cameras') return data.bounds;
  const { origin, positions } = cameraLines(data);
  const { min, max } = boundsOfPoints(positions);
  return { min: add(min, origin), max: add(max, origin) };
}
