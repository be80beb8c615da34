import { type ReactElement, useEffect, useState } from 'react';
import { UNKNOWN_FRAME } from '../../../compute/geometry/frame.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import { selectedLayer, useDocument } from '../../document/document.ts';
import type { Feature } from '../../panels/feature.ts';
import { onPointPicked } from '../../viewport/pick-point.ts';
import { PointMarks } from '../../viewport/point-marks.tsx';
import { useViewStatus } from '../../viewport/view-status.ts';
import { FactTable } from '../../widgets/fact-table.tsx';
import { FIGURES, measurementsOf, POINT_NAMES } from './measurements.ts';

const PROMPTS = [
  'Click a point for its coordinates.',
  'Click another for the distance.',
  'Click a third for the angle.',
  'Click to start again.',
];

function Measurements(): ReactElement {
  const [points, setPoints] = useState<Vec3[]>([]);
  const frame = useDocument(selectedLayer) ?? UNKNOWN_FRAME;
  // A fourth point starts afresh.
  useEffect(
    () => onPointPicked((point) => setPoints((old) => (old.length < POINT_NAMES.length ? [...old, point] : [point]))),
    [],
  );
  return (
    <>
      <PointMarks lines={[points]} labelOf={(_, index) => POINT_NAMES[index]} />
      <section className="view-card view-aid measurements" aria-label="Measurements">
        <FactTable facts={measurementsOf(points)} units={{ figures: FIGURES, frame }} />
        <p className="muted">{PROMPTS[points.length]}</p>
      </section>
    </>
  );
}

function MeasureOverlay(): ReactElement | undefined {
  return useViewStatus(({ isMeasuring }) => isMeasuring) ? <Measurements /> : undefined;
}

export const feature: Feature = { ViewportOverlay: MeasureOverlay };
