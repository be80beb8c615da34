import type { ReactElement } from 'react';
import type { Units } from '../../compute/geometry/frame.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { gridStepFor, roundLength } from '../viewport/floor-grid.ts';
import { useRedraw } from '../viewport/use-redraw.ts';
import { useViewSettings } from '../viewport/view-settings.ts';

const MOST_PIXELS = 130;

export function ScaleBar({ units }: { units: Units }): ReactElement | undefined {
  useRedraw();
  const { hasGrid, isOrthographic } = useViewSettings();
  const { orbit, size, bounds } = viewer;
  if (orbit.pose || !bounds) return undefined;
  const perPixel = orbit.spanAtTarget / size.height;
  const length = roundLength(MOST_PIXELS * perPixel);
  const inUnits = (value: number): string =>
    `${value.toLocaleString('en', { maximumSignificantDigits: 3 })} ${units === 'unknown' ? 'units' : units}`;
  return (
    <figure
      className="scale-bar view-aid"
      aria-label="Scale bar"
      title={isOrthographic ? undefined : 'True at the depth that the view turns about'}
    >
      {hasGrid && <span className="muted">grid {inUnits(gridStepFor(bounds))}</span>}
      <span className="bar" style={{ width: length / perPixel }}>
        {inUnits(length)}
      </span>
    </figure>
  );
}
