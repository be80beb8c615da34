import { type Camera, Matrix4, type ShaderMaterial } from 'three';
import { centreOf, diagonalOf, sizeOf } from '../../../compute/geometry/bounds.ts';
import { scale, vec3 } from '../../../compute/geometry/vector.ts';
import { useViewStatus } from '../view-status.ts';

/** Has a cloud's material dim the points that the crop would remove. */
export function showCrop({ uniforms }: ShaderMaterial, layerId: string, camera: Camera): void {
  const { crop } = useViewStatus.getState();
  uniforms.cropSide.value = crop?.layerId !== layerId ? 0 : crop.keepsOutside ? -1 : 1;
  if (crop?.layerId !== layerId) return;
  // A little more, so that a flat cloud in a flat box does not flicker with the GPU's rounding.
  const slack = 1e-5 * diagonalOf(crop.box) || 1e-9;
  const size = sizeOf(crop.box);
  uniforms.viewToCrop.value
    .makeScale(...vec3((axis) => 2 / (size[axis] + slack)))
    .multiply(new Matrix4().makeTranslation(...scale(centreOf(crop.box), -1)).multiply(camera.matrixWorld));
}
