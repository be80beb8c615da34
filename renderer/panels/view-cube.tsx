import type { ReactElement } from 'react';
import { directionLabel } from '../../compute/display/slices/slice-plane.ts';
import { dot, type Vec3 } from '../../compute/geometry/vector.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { SIDE_NAMES, SIDES, upright, viewFrom } from '../viewport/standard-views.ts';
import { useRedraw } from '../viewport/use-redraw.ts';

/** The cube's own axes as CSS has them: right, down and out of the front. */
const CUBE_AXES: Vec3[] = [
  [1, 0, 0],
  [0, -1, 0],
  [0, 0, 1],
];

export function ViewCube({ isAnatomical }: { isAnatomical: boolean }): ReactElement {
  useRedraw();
  const [right, down, forward] = viewer.orbit.axes;
  const columns = CUBE_AXES.map((axis) => upright(axis, viewer.viewpoint.up)).flatMap((axis) => [
    dot(axis, right),
    dot(axis, down),
    -dot(axis, forward),
    0,
  ]);
  return (
    <fieldset className="view-cube view-aid" aria-label="Standard views">
      <div style={{ transform: `matrix3d(${columns.map((value) => value.toFixed(5)).join(', ')}, 0, 0, 0, 1)` }}>
        {SIDE_NAMES.map((side) => (
          <button key={side} type="button" data-side={side} aria-label={`${side} view`} onClick={() => viewFrom(side)}>
            {isAnatomical ? directionLabel(upright(SIDES[side], viewer.viewpoint.up), true) : side}
          </button>
        ))}
      </div>
    </fieldset>
  );
}
