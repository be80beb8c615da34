import { type Camera, Matrix4, type ShaderMaterial } from 'three';
import { create } from 'zustand';
import { type Bounds, centreOf, diagonalOf, sizeOf } from '../../../compute/geometry/bounds.ts';
import { scale, vec3 } from '../../../compute/geometry/vector.ts';

export interface CropPreview {
  layerId: string;
  box: Bounds;
  keepsOutside: boolean;
  /** Called as the box is dragged. */
  setBox(box: Bounds): void;
}

/** Set while the Crop tool's form is open and holds a box. */
export const useCropPreview = create<{ crop?: CropPreview }>(() => ({}));

/** Has a cloud's material dim the points that the crop would remove. */
export function showCrop({ uniforms }: ShaderMaterial, layerId: string, camera: Camera): void {
  const { crop } = useCropPreview.getState();
  uniforms.cropSide.value = crop?.layerId !== layerId ? 0 : crop.keepsOutside ? -1 : 1;
  if (crop?.layerId !== layerId) return;
  // A little more, so that a flat cloud in a flat box does not flicker with the GPU's rounding.
  const slack = 1e-5 * diagonalOf(crop.box) || 1e-9;
  const size = sizeOf(crop.box);
  uniforms.viewToCrop.value
    .makeScale(...vec3((axis) => 2 / (size[axis] + slack)))
    .multiply(new Matrix4().makeTranslation(...scale(centreOf(crop.box), -1)).multiply(camera.matrixWorld));
}
