import { type KeyboardEvent, type PointerEvent, type ReactElement, useEffect, useRef } from 'react';
import { BoxGeometry, EdgesGeometry, LineBasicMaterial, LineSegments } from 'three';
import { type Bounds, centreOf, diagonalOf, sizeOf } from '../../../compute/geometry/bounds.ts';
import { axisOf } from '../../../compute/geometry/cloud/point-fields.ts';
import { subtract, type Vec3, vec3 } from '../../../compute/geometry/vector.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { OverView } from '../../viewport/over-view.ts';
import { useRedraw } from '../../viewport/use-redraw.ts';
import { type Handle, movedBox, placeOf, pointedAt } from './crop-drag.ts';

const AXIS_COLORS = ['#f0645a', '#6ecb63', '#5a9bf0'];
const FACES: Handle[] = [0, 1, 2].flatMap((axis) => (['min', 'max'] as const).map((end) => ({ axis, end })));
const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};
/** The fraction of the box's diagonal that an arrow key moves a handle by. */
const KEY_STEP = 0.01;

const outline = new LineSegments(
  new EdgesGeometry(new BoxGeometry()),
  new LineBasicMaterial({ color: 0xf0a654, depthTest: false }),
);
outline.frustumCulled = false;

interface CropBox {
  box: Bounds;
  /** Called as the box is dragged. */
  setBox(box: Bounds): void;
}

export function CropHandles(crop: CropBox): ReactElement {
  useRedraw();
  useEffect(() => {
    outline.position.set(...centreOf(crop.box));
    outline.scale.set(...sizeOf(crop.box));
    viewer.overlays.add(outline);
    viewer.invalidate();
    return () => {
      outline.removeFromParent();
      viewer.invalidate();
    };
  }, [crop.box]);
  const mover = { axis: axisOf(viewer.viewpoint.up) };
  return (
    <OverView>
      <div className="crop-handles">
        {[...FACES, mover].map((handle: Handle) => (
          <CropHandle key={`${handle.axis}${handle.end}`} crop={crop} handle={handle} />
        ))}
      </div>
    </OverView>
  );
}

function CropHandle({ crop: { box, setBox }, handle }: { crop: CropBox; handle: Handle }): ReactElement | undefined {
  const drag = useRef<{ box: Bounds; start: Vec3 }>(undefined);
  const { axis, end } = handle;
  const at = viewer.screenPointOf(placeOf(box, handle));
  if (!at) return undefined;
  const canvas = viewer.canvas.getBoundingClientRect();

  const press = (event: PointerEvent): void => {
    const start = event.button === 0 ? pointedAt(box, handle, viewer.rayAt(event)) : undefined;
    drag.current = start && { box, start };
    event.currentTarget.setPointerCapture(event.pointerId);
  };
  const move = (event: PointerEvent): void => {
    const now = drag.current && pointedAt(drag.current.box, handle, viewer.rayAt(event));
    if (drag.current && now) setBox(movedBox(drag.current.box, handle, subtract(now, drag.current.start)));
  };
  const release = (): void => {
    drag.current = undefined;
  };
  const nudge = ({ key }: KeyboardEvent): void => {
    const [across, along] = ARROWS[key] ?? [0, 0];
    const steps = vec3((other) => (end ? across + along : other === 0 ? across : along));
    if (ARROWS[key])
      setBox(
        movedBox(
          box,
          handle,
          vec3((other) => steps[other] * KEY_STEP * diagonalOf(box)),
        ),
      );
  };
  const name = end ? `Crop box's ${end === 'min' ? 'least' : 'greatest'} ${'XYZ'[axis]}` : "Crop box's place";
  return (
    <button
      type="button"
      className={end ? undefined : 'mover'}
      aria-label={name}
      title={name}
      style={{ left: at.clientX - canvas.left, top: at.clientY - canvas.top, background: end && AXIS_COLORS[axis] }}
      onPointerDown={press}
      onPointerMove={move}
      onLostPointerCapture={release}
      onKeyDown={nudge}
    />
  );
}
