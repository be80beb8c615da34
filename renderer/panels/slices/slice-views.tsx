import { type ReactElement, useEffect, useEffectEvent } from 'react';
import { directionLabel, ORIENTATIONS } from '../../../compute/display/slices/slice-plane.ts';
import { centreOf } from '../../../compute/geometry/bounds.ts';
import { WORLD_AXES, worldBounds } from '../../../compute/geometry/grid-frame.ts';
import { boundsOf } from '../../../compute/geometry/layer.ts';
import { add, length, scale, subtract, type Vec3, vec3 } from '../../../compute/geometry/vector.ts';
import { useDocument } from '../../document/document.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { fromView, toView } from '../../viewport/pick-point.ts';
import { ViewMarks } from '../../viewport/point-marks.tsx';
import { spreadOfValues } from '../../viewport/slices/slice-painter.ts';
import { crosshairIn, type GridLayer, greyValuesOf, windowOf } from '../../viewport/slices/sliced-layer.ts';
import { useViewStatus } from '../../viewport/view-status.ts';
import { useAwaited } from '../../widgets/use-awaited.ts';
import { SliceBar } from './slice-bar.tsx';
import { SliceView } from './slice-view.tsx';
import './slices.css';

/** Of the grid's diagonal: how far each arm of the crosshair reaches in the 3D view. */
const ARM = 0.025;

/** The three slice views and their bar. They are cells of the viewport panel's grid. */
export function SliceViews({ layer }: { layer: GridLayer }): ReactElement {
  const state = useDocument();
  const chosen = windowOf(layer, state);
  const spread = useAwaited(chosen ? undefined : greyValuesOf(layer), spreadOfValues);
  const window = chosen ?? spread?.window;
  useEffect(
    () =>
      viewer.onSpareClick(async (event) => {
        const hit = await viewer.pick(event);
        if (hit) useViewStatus.setState({ crosshair: fromView(layer, hit.point) });
      }),
    [layer],
  );
  // A segmentation or a model that is opened on a scan may lie far from the slices that are shown.
  const opened = state.layers.find(
    ({ id, made }) => id === state.selectedId && id !== layer.id && made.type === 'file',
  );
  const reveal = useEffectEvent((id: string | undefined) => {
    const bounds = id && opened && boundsOf(opened.data);
    if (!bounds) return;
    const at = fromView(opened, toView(layer, crosshairIn(layer.data, useViewStatus.getState().crosshair)));
    if (at.some((place, axis) => place < bounds.min[axis] || place > bounds.max[axis]))
      useViewStatus.setState({ crosshair: fromView(layer, toView(opened, centreOf(bounds))) });
  });
  useEffect(() => reveal(opened?.id), [opened?.id]);
  return (
    <>
      <SliceBar layer={layer} window={window} isAutomatic={!chosen} />
      {ORIENTATIONS.map((orientation) => (
        <SliceView key={orientation.name} layer={layer} orientation={orientation} window={window} />
      ))}
      <Bearings layer={layer} />
    </>
  );
}

/** In the 3D view: the crosshair, and the patient's directions at the sides of the grid. */
function Bearings({ layer }: { layer: GridLayer }): ReactElement | undefined {
  const crosshair = crosshairIn(
    layer.data,
    useViewStatus((status) => status.crosshair),
  );
  const isFlying = useViewStatus(({ flight }) => flight !== undefined);
  const box = worldBounds(layer.data, { min: [0, 0, 0], max: layer.data.dims });
  const reach = ARM * length(subtract(box.max, box.min));
  const arms = WORLD_AXES.map((axis) => ({
    points: [-reach, reach].map((end) => toView(layer, add(crosshair, scale(axis, end)))),
  }));
  const sides = WORLD_AXES.flatMap((direction, axis) =>
    [box.min, box.max].map((end, isMax) => {
      const point: Vec3 = vec3((other) => (other === axis ? end : centreOf(box))[other]);
      return { points: [toView(layer, point)], labels: [directionLabel(scale(direction, isMax ? 1 : -1), true)] };
    }),
  );
  return isFlying ? undefined : <ViewMarks className="bearings" lines={layer.space ? [...arms, ...sides] : arms} />;
}
