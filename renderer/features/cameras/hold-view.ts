import { MathUtils } from 'three';
import type { PhotoSheet } from '../../../compute/display/photo-sheet.ts';
import type { Camera } from '../../../compute/geometry/camera.ts';
import { add, normalize, scale, subtract } from '../../../compute/geometry/vector.ts';
import { showCameraPyramids } from '../../viewport/camera-object.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { stopLooking } from './camera-state.ts';

/** A flat view cannot hold all of a fisheye's picture; this is the slope of its edge. */
const WIDEST = Math.tan(MathUtils.degToRad(60));
const MARGIN = 1.03;
const MAX_ZOOM = 20;
const ZOOM_PER_PIXEL = 0.002;

/**
 * Keeps the view at a camera, with all of its photo in sight. The wheel magnifies the view without moving the eye,
 * so that photo and points stay in line. Returns the function that lets go.
 */
export function holdView({ centre, rotation: [, down, axis] }: Camera, { reach }: PhotoSheet): () => void {
  let [zoom, forward, aspect, isHeld] = [1, axis, viewer.canvas.width / viewer.canvas.height, true];
  const onLeft = (): void => {
    if (isHeld) stopLooking();
    isHeld = false;
  };
  const aim = (): void => {
    const slope = (MARGIN * Math.min(WIDEST, Math.max(reach[0] / aspect, reach[1]))) / zoom;
    const fieldOfView = 2 * MathUtils.radToDeg(Math.atan(slope));
    viewer.lookThrough({ eye: centre, forward, up: scale(down, -1), fieldOfView }, onLeft);
  };
  const onWheel = (event: WheelEvent): void => {
    if (event.target !== viewer.canvas) return;
    event.stopPropagation();
    const next = MathUtils.clamp(zoom * Math.exp(-ZOOM_PER_PIXEL * event.deltaY), 1, MAX_ZOOM);
    if (next === zoom) return;
    // Going in, the view closes on the pointer. Coming out, it drifts back to the photo's axis.
    const [goal, kept] =
      next > zoom ? [viewer.rayAt(event).direction.toArray(), zoom / next] : [axis, (1 - 1 / next) / (1 - 1 / zoom)];
    [forward, zoom] = [normalize(add(goal, scale(subtract(forward, goal), kept))), next];
    aim();
  };
  const stopWatching = viewer.onDraw(({ width, height }) => {
    if (!isHeld || width / height === aspect) return;
    aspect = width / height;
    aim();
  });
  window.addEventListener('wheel', onWheel, { capture: true, passive: true });
  showCameraPyramids(false);
  aim();
  return () => {
    window.removeEventListener('wheel', onWheel, { capture: true });
    stopWatching();
    showCameraPyramids(true);
    if (!isHeld) return;
    isHeld = false;
    viewer.lookThrough(undefined);
  };
}
