import { Box3, Frustum, Matrix4, PerspectiveCamera } from 'three';
import type { DetailView } from '../../../compute/display/detail/choose-nodes.ts';
import type { Bounds } from '../../../compute/geometry/bounds.ts';
import type { DrawView } from '../layer-object.ts';

const box = new Box3();

function boxOf({ min, max }: Bounds): Box3 {
  box.min.set(...min);
  box.max.set(...max);
  return box;
}

export function detailViewOf({ camera, height, toWorld = new Matrix4() }: DrawView): DetailView {
  const eye = camera.position.clone().applyMatrix4(toWorld.clone().invert());
  const frustum = new Frustum().setFromProjectionMatrix(
    new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(toWorld),
  );
  const focal = 0.5 * height * camera.projectionMatrix.elements[5];
  const factor = toWorld.getMaxScaleOnAxis();
  return {
    sees: (bounds) => frustum.intersectsBox(boxOf(bounds)),
    pixelsPerUnit: (bounds) =>
      camera instanceof PerspectiveCamera
        ? focal / Math.max(camera.near / factor, boxOf(bounds).distanceToPoint(eye))
        : focal * factor,
  };
}
