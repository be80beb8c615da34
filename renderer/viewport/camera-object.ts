import { LineBasicMaterial, LineSegments } from 'three';
import { cameraLines } from '../../compute/display/camera-lines.ts';
import { PLAIN_COLORS } from '../../compute/display/colors.ts';
import type { CameraData } from '../../compute/geometry/camera.ts';
import { colorOf, geometryOf, type LayerObject, type ObjectOrder, placed } from './layer-object.ts';

const material = new LineBasicMaterial({ color: colorOf(PLAIN_COLORS.cameras) });

/** For every camera set at once: seen through one camera, its neighbours would cover the picture. */
export function showCameraPyramids(areShown: boolean): void {
  material.visible = areShown;
}

export function buildCameraObject({ data }: ObjectOrder<CameraData>): LayerObject {
  const { origin, positions } = cameraLines(data);
  return placed(new LineSegments(geometryOf(positions), material), origin);
}
