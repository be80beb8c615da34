import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import { add, dot, scale, subtract, type Vec3, vectorsIn } from '../../../compute/geometry/vector.ts';
import type { select } from '../../../compute/tools/select/declaration.ts';
import type { ToolProps } from '../../panels/feature.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { PointMarks } from '../../viewport/point-marks.tsx';
import type { ScreenPoint } from '../../viewport/pointer-input.ts';

const SHAPES = { lasso: 'Lasso', box: 'Box' };
type Shape = keyof typeof SHAPES;
/** In pixels, between a lasso's corners. */
const LEAST_STEP = 4;

/** On the plane through the view's target that faces the eye. */
function onViewPlane(at: ScreenPoint): Vec3 {
  const ray = viewer.rayAt(at);
  const [origin, direction, forward] = [ray.origin.toArray(), ray.direction.toArray(), viewer.orbit.axes[2]];
  const depth = viewer.orbit.pose ? 1 : dot(subtract(viewer.viewpoint.target, origin), forward);
  return add(origin, scale(direction, depth / dot(direction, forward)));
}

function cornersOf(shape: Shape, trail: ScreenPoint[]): ScreenPoint[] {
  if (shape === 'lasso') return trail;
  const [first, last] = [trail[0], trail[trail.length - 1]];
  return [
    first,
    { clientX: last.clientX, clientY: first.clientY },
    last,
    { clientX: first.clientX, clientY: last.clientY },
  ];
}

/** One drag draws the outline, and then the left button orbits again. */
export function OutlineDrawing({ inputs, values, setValues }: ToolProps<typeof select>): ReactElement {
  const [shape, setShape] = useState<Shape>();
  const setOutline = useEffectEvent((corners: ScreenPoint[]) => {
    const { pose, isOrthographic, viewpoint } = viewer.orbit;
    setValues({ outline: corners.flatMap(onViewPlane), eye: pose?.eye ?? (isOrthographic ? [] : viewpoint.eye) });
  });
  const layerId = inputs.layer?.id;
  useEffect(() => (layerId ? () => setOutline([]) : undefined), [layerId]);
  useEffect(() => {
    if (!shape) return undefined;
    let trail: ScreenPoint[] = [];
    return viewer.capturePointer({
      down: (event) => {
        trail = [event];
        return true;
      },
      drag: (event) => {
        const last = trail[trail.length - 1];
        if (shape === 'lasso' && Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < LEAST_STEP)
          return;
        trail.push(event);
        setOutline(cornersOf(shape, trail));
      },
      up: () => setShape(undefined),
    });
  }, [shape]);
  return (
    <div className="button-row">
      <PointMarks lines={[vectorsIn(values.outline ?? [])]} isClosed />
      {(Object.keys(SHAPES) as Shape[]).map((choice) => (
        <button
          key={choice}
          type="button"
          title="Then drag in the view"
          aria-pressed={shape === choice}
          disabled={!layerId}
          onClick={() => setShape(shape === choice ? undefined : choice)}
        >
          {SHAPES[choice]}
        </button>
      ))}
    </div>
  );
}
