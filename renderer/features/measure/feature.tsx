import { type ReactElement, useEffect } from 'react';
import { selectedLayer, useDocument } from '../../document/document.ts';
import { onPointPicked } from '../../viewport/pick-point.ts';
import { FactTable } from '../../widgets/fact-table.tsx';
import { PointMarks } from '../../widgets/point-marks.tsx';
import type { Feature } from '../feature.ts';
import { addMeasuredPoint, measurementsOf, POINT_NAMES, useMeasuring } from './measuring.ts';

const PROMPTS = [
  'Click a point for its coordinates.',
  'Click another for the distance.',
  'Click a third for the angle.',
  'Click to start again.',
];

function Measurements(): ReactElement {
  const { points } = useMeasuring();
  const units = useDocument((state) => selectedLayer(state)?.units ?? 'unknown');
  useEffect(() => onPointPicked(addMeasuredPoint), []);
  return (
    <>
      <PointMarks lines={[points]} labelOf={(_, index) => POINT_NAMES[index]} />
      <section className="view-card view-aid measurements" aria-label="Measurements">
        <FactTable facts={measurementsOf(points)} />
        <p className="muted">
          {PROMPTS[points.length]} {units !== 'unknown' && `Lengths are in ${units}.`}
        </p>
      </section>
    </>
  );
}

function MeasureOverlay(): ReactElement | undefined {
  return useMeasuring().isOn ? <Measurements /> : undefined;
}

export const feature: Feature = { ViewportOverlay: MeasureOverlay };
