import { type ReactElement, useEffect, useEffectEvent } from 'react';
import type { Layer, ParameterValues } from '../../../compute/geometry/layer.ts';
import { type Vec3, vectorsIn } from '../../../compute/geometry/vector.ts';
import type { align } from '../../../compute/tools/align/declaration.ts';
import { useDocument } from '../../document/document.ts';
import type { GoesBack, ToolProps } from '../../panels/feature.ts';
import { fromView, onPointPicked, toView } from '../../viewport/pick-point.ts';
import { PointMarks } from '../../viewport/point-marks.tsx';
import { comparedPairOf, useViewSettings } from '../../viewport/view-settings.ts';
import { PairTable } from './pair-table.tsx';

/** While the form holds points that were picked before the move, they lie on the input and not on the result. */
export const hasSamePoints: GoesBack = (_result, { from }, entries) =>
  String(entries.from)
    .split(/[\s,;]+/, 3)
    .every((text, axis) => Number(text) === [from].flat()[axis]);

export function AlignPairs({ inputs, values, setValues }: ToolProps<typeof align>): ReactElement | undefined {
  return inputs.layer && <PairPicking moving={inputs.layer} values={values} setValues={setValues} />;
}

interface PairPickingProps {
  moving: Layer;
  /** With it, the layer that is clicked says which end of a pair a point is, and the points are in its units. */
  fixed?: Layer;
  values: { from?: number[]; to?: number[]; scale?: boolean };
  setValues(values: ParameterValues): void;
}

/** Clicks fill From and To. Either can also be typed, as surveyed control points are. */
export function PairPicking({ moving, fixed, values, setValues }: PairPickingProps): ReactElement {
  const [from, to] = [values.from, values.to].map((triples = []) => vectorsIn(triples));
  const frame = fixed ?? moving;
  const isTargetNext = to.length < from.length;
  const addPoint = useEffectEvent((point: Vec3, layerId?: string) => {
    if (fixed && layerId !== fixed.id && layerId !== moving.id) return;
    const short = fromView(frame, point).map((value) => Number(value.toPrecision(12)));
    const isTarget = fixed ? layerId === fixed.id : isTargetNext;
    setValues(isTarget ? { to: [...to.flat(), ...short] } : { from: [...from.flat(), ...short] });
  });
  useEffect(() => onPointPicked((point, layerId) => addPoint(point, layerId)), []);
  const takeBack = (): void =>
    setValues(isTargetNext ? { from: from.slice(0, -1).flat() } : { to: to.slice(0, -1).flat() });
  const remove = (pair: number): void =>
    setValues({ from: from.toSpliced(pair, 1).flat(), to: to.toSpliced(pair, 1).flat() });
  const [starts, ends] = [from, to].map((points) => points.map((point) => toView(frame, point)));
  return (
    <>
      <PairMarks starts={starts} ends={ends} movingId={moving.id} />
      <p className="muted" role="status">
        {fixed
          ? `Click point ${Math.min(from.length, to.length) + 1} on ${(isTargetNext ? fixed : moving).name}.`
          : isTargetNext
            ? `Click where point ${to.length + 1} should be, or type it.`
            : `Click point ${from.length + 1} where it is now.`}
      </p>
      <PairTable from={from} to={to} scales={values.scale ?? false} frame={frame} onRemove={remove} />
      <div className="button-row">
        <button type="button" data-repeats disabled={from.length + to.length === 0} onClick={takeBack}>
          Take back a point
        </button>
        <button type="button" disabled={from.length + to.length === 0} onClick={() => setValues({ from: [], to: [] })}>
          Clear
        </button>
      </div>
    </>
  );
}

/** In one view a line joins each pair. Side by side, each end is marked on its own layer. */
function PairMarks({ starts, ends, movingId }: { starts: Vec3[]; ends: Vec3[]; movingId: string }): ReactElement {
  const compared = comparedPairOf(useDocument(), useViewSettings());
  const otherId = compared && (compared.before.id === movingId ? compared.after : compared.before).id;
  const joined = compared ? [] : starts.slice(0, ends.length).map((start, pair) => [start, ends[pair]]);
  return (
    <>
      <PointMarks lines={joined} />
      <PointMarks lines={starts.map((point) => [point])} labelOf={(pair) => `${pair + 1}`} layerId={movingId} />
      <PointMarks lines={ends.map((point) => [point])} labelOf={(pair) => `${pair + 1}′`} layerId={otherId} />
    </>
  );
}
