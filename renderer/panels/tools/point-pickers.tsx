// Controls that put the points which are clicked, in the 3D view or in a slice, into a tool's form.
import { type ReactElement, useEffect, useEffectEvent } from 'react';
import { diagonalOf } from '../../../compute/geometry/bounds.ts';
import { boundsOf, type Layer } from '../../../compute/geometry/layer.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import { selectedLayer, useDocument } from '../../document/document.ts';
import { fromView, onPointPicked, tidied, toView } from '../../viewport/pick-point.ts';
import { PointMarks } from '../../viewport/point-marks.tsx';
import { isInSameSpace } from '../../viewport/slices/sliced-layer.ts';

interface PointPickerProps {
  /** The points are in this layer's coordinates. */
  layer: Layer;
  /** Each is drawn as a line through its points. */
  lines: Vec3[][];
  labelOf(line: number, point: number): string;
  prompt: string;
  onPicked(point: Vec3): void;
  onClear(): void;
}

export function PointPicker({
  layer,
  lines,
  labelOf,
  prompt,
  onPicked,
  onClear,
}: PointPickerProps): ReactElement | undefined {
  const isInView = useDocument((state) => isInSameSpace(layer, selectedLayer(state), state));
  const pick = useEffectEvent((point: Vec3) => {
    const bounds = boundsOf(layer.data);
    onPicked(tidied(fromView(layer, point), ((bounds && diagonalOf(bounds)) || 1) / 10));
  });
  useEffect(() => (isInView ? onPointPicked((point) => pick(point)) : undefined), [isInView]);
  if (!isInView) return undefined;
  return (
    <div className="point-picker">
      <PointMarks lines={lines.map((line) => line.map((point) => toView(layer, point)))} labelOf={labelOf} />
      <p className="muted" role="status">
        {prompt}
      </p>
      <button type="button" disabled={lines.flat().length === 0} onClick={onClear}>
        Clear
      </button>
    </div>
  );
}

interface EndsPickerProps {
  layer: Layer;
  values: { from?: number[]; to?: number[] };
  setValues(values: Record<string, number[]>): void;
  labels: [from: string, to: string];
  prompts: [from: string, to: string];
  isJoined?: boolean;
}

/** Clicks fill `from` and then `to`. A third starts again. */
export function EndsPicker({
  layer,
  values: { from, to },
  setValues,
  labels,
  prompts,
  isJoined,
}: EndsPickerProps): ReactElement {
  const ends = [from, to].filter((end) => end !== undefined) as Vec3[];
  const isEndNext = from && !to;
  return (
    <PointPicker
      layer={layer}
      lines={isJoined ? [ends] : ends.map((end) => [end])}
      labelOf={(line, point) => labels[from ? line + point : 1]}
      prompt={from && to ? 'Click to start again.' : prompts[isEndNext ? 1 : 0]}
      onPicked={(point) => setValues(isEndNext ? { to: point } : { from: point, to: [] })}
      onClear={() => setValues({ from: [], to: [] })}
    />
  );
}
