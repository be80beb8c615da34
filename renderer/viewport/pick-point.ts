import type { Layer } from '../../compute/geometry/layer.ts';
import { motionOfModel } from '../../compute/geometry/motion/common-frame.ts';
import { inverseOf, moved } from '../../compute/geometry/motion/similarity.ts';
import { length, subtract, type Vec3 } from '../../compute/geometry/vector.ts';
import { nearest } from '../../compute/tools/nearest/declaration.ts';
import { useDocument } from '../document/document.ts';
import { askTool } from '../document/tool-actions.ts';
import { viewer } from './editor-viewer.ts';
import type { ScreenPoint } from './pointer-input.ts';

/** A mesh's vertex draws the pick to itself from this far, in pixels. */
const SNAP_PIXELS = 8;

interface PickedPoint {
  point: Vec3;
  /** Absent for a point in a slice. */
  layerId?: string;
}

/** The exact cloud point, camera or nearby vertex under the pointer, or else the place on the surface. */
async function pickPoint(at: ScreenPoint): Promise<PickedPoint | undefined> {
  const pick = await viewer.pick(at);
  const layer = useDocument.getState().layers.find(({ id }) => id === pick?.layerId);
  if (!pick || !layer) return undefined;
  let { point } = pick;
  const { orbit, canvas } = viewer;
  const distance =
    length(subtract(point, orbit.viewpoint.eye)) / length(subtract(orbit.viewpoint.target, orbit.viewpoint.eye));
  const pixel = (orbit.spanAtTarget * (orbit.isOrthographic ? 1 : distance)) / canvas.clientHeight;
  if (nearest.inputs[0].kinds.includes(layer.data.kind)) {
    await askTool(nearest, [layer], { at: fromView(layer, point) }, ({ report }) => {
      const exact = toView(layer, report.facts.point as Vec3);
      if (layer.data.kind !== 'mesh' || length(subtract(exact, point)) <= SNAP_PIXELS * pixel) point = exact;
    });
  }
  return { point, layerId: layer.id };
}

const slicePickers = new Set<(picked: PickedPoint) => void>();

/**
 * Reports the points that are clicked in the 3D view or in a slice, in the view's coordinates and in the order of
 * their clicks. Only the newest listener hears one. Returns the function that stops it.
 */
export function onPointPicked(listener: (point: Vec3, layerId?: string) => void): () => void {
  let earlier = Promise.resolve();
  const report = (picked: PickedPoint | Promise<PickedPoint | undefined>): void => {
    earlier = earlier.then(() => picked).then((found) => found && listener(found.point, found.layerId));
  };
  const stop = viewer.onClick((event) => report(pickPoint(event)));
  slicePickers.add(report);
  return () => {
    stop();
    slicePickers.delete(report);
  };
}

export function reportSlicePick(point: Vec3): void {
  [...slicePickers].at(-1)?.({ point });
}

/** From a layer's coordinates to those that all is drawn in. */
export function toView(layer: Layer, point: Vec3): Vec3 {
  const motion = motionOfModel(layer, viewer.sharedFrame);
  return motion ? moved(motion, point) : point;
}

export function fromView(layer: Layer, point: Vec3): Vec3 {
  const motion = motionOfModel(layer, viewer.sharedFrame);
  return motion ? moved(inverseOf(motion), point) : point;
}

/** A picked point without the digits that mean nothing beside `size`. */
export function tidied(point: Vec3, size: number): Vec3 {
  const digits = Math.min(100, Math.max(0, 3 - Math.floor(Math.log10(size))));
  return point.map((value) => Number(value.toFixed(digits))) as Vec3;
}
