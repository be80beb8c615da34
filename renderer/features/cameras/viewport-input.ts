import { Vector3 } from 'three';
import { pyramidSize } from '../../../compute/display/camera-lines.ts';
import { add, scale } from '../../../compute/geometry/vector.ts';
import { useDocument } from '../../document/document.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import type { ScreenPoint } from '../../viewport/pointer-input.ts';
import { findPhotosOf, forgetPoint, lookThroughCamera, stepCamera, stopLooking, useCameras } from './camera-state.ts';
import { type CameraLayer, isCameraLayer } from './placing.ts';

/** How near, in pixels, a click must be to a camera that is drawn smaller than this. */
const CLICK_REACH = 6;

/** A pyramid is all thin lines, so anywhere in a ball inside it counts. */
function cameraAt(at: ScreenPoint, layers: CameraLayer[]): { layer: CameraLayer; index: number } | undefined {
  const ray = viewer.rayAt(at);
  let [best, least]: [ReturnType<typeof cameraAt>, number] = [undefined, Infinity];
  for (const layer of layers) {
    const radius = pyramidSize(layer.data.cameras) / 2;
    for (const [index, { centre, rotation }] of layer.data.cameras.entries()) {
      const middle = add(centre, scale(rotation[2], radius));
      const drawn = viewer.screenPointOf(middle);
      if (!drawn) continue;
      const miss = Math.hypot(drawn.clientX - at.clientX, drawn.clientY - at.clientY);
      const isHit = miss < CLICK_REACH || ray.distanceToPoint(new Vector3(...middle)) < 1.1 * radius;
      if (isHit && miss < least) [best, least] = [{ layer, index }, miss];
    }
  }
  return best;
}

async function onClick(event: PointerEvent): Promise<void> {
  const { layers, selectedId } = useDocument.getState();
  const sets = layers.filter(isCameraLayer);
  const shown = sets.filter(({ visible }) => visible);
  if (sets.length === 0) return;
  const { looking } = useCameras.getState();
  const camera = looking ? undefined : cameraAt(event, shown);
  if (camera) return lookThroughCamera(camera.layer, camera.index);
  const set = looking?.layer ?? sets.find(({ id }) => id === selectedId) ?? shown.at(-1) ?? sets[sets.length - 1];
  const hit = await viewer.pick(event, ({ data }) => data.kind === 'cloud');
  return hit ? findPhotosOf(hit.point, hit.layerId, set) : forgetPoint();
}

function onKey({ key, target }: KeyboardEvent): void {
  const { looking } = useCameras.getState();
  if (target instanceof Element && target.closest('dialog')) return;
  if (key === 'Escape') (looking ? stopLooking : forgetPoint)();
  else if (target instanceof Element && target.matches('input, select, textarea')) return;
  else if (key === 'ArrowLeft' || key === 'ArrowRight') stepCamera(key === 'ArrowLeft' ? -1 : 1);
}

/** Returns the function that stops listening. */
export function listenToViewport(): () => void {
  const stopClicks = viewer.onSpareClick((event) => void onClick(event));
  window.addEventListener('keydown', onKey);
  return () => {
    stopClicks();
    window.removeEventListener('keydown', onKey);
  };
}
