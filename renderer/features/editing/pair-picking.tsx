import { type ReactElement, useEffect, useEffectEvent } from 'react';
import { type Vec3, vectorsIn } from '../../../compute/geometry/vector.ts';
import type { align } from '../../../compute/tools/align/declaration.ts';
import type { GoesBack, ToolProps } from '../../panels/feature.ts';
import { onPointPicked } from '../../viewport/pick-point.ts';
import { PointMarks } from '../../viewport/point-marks.tsx';

/** While the form holds points that were picked before the move, they lie on the input and not on the result. */
export const hasSamePoints: GoesBack = (_result, { from }, entries) =>
  String(entries.from)
    .split(/[\s,;]+/, 3)
    .every((text, axis) => Number(text) === [from].flat()[axis]);

/** Clicks fill From and To in turn. Either can also be typed, as surveyed control points are. */
export function PairPicking({ values, setValues }: ToolProps<typeof align>): ReactElement {
  const [from, to] = [values.from, values.to].map((triples = []) => vectorsIn(triples));
  const isTargetNext = to.length < from.length;
  const addPoint = useEffectEvent((point: Vec3) => {
    const short = point.map((value) => Number(value.toPrecision(12)));
    setValues(isTargetNext ? { to: [...to.flat(), ...short] } : { from: [...from.flat(), ...short] });
  });
  useEffect(() => onPointPicked((point) => addPoint(point)), []);
  const takeBack = (): void =>
    setValues(isTargetNext ? { from: from.slice(0, -1).flat() } : { to: to.slice(0, -1).flat() });
  return (
    <>
      <PointMarks
        lines={from.map((point, pair) => [point, ...to.slice(pair, pair + 1)])}
        labelOf={(pair, end) => `${pair + 1}${end ? '′' : ''}`}
      />
      <p className="muted" role="status">
        {isTargetNext
          ? `Click where point ${to.length + 1} should be, or type it.`
          : `Click point ${from.length + 1} where it is now.`}
      </p>
      <div className="button-row">
        <button type="button" data-repeats disabled={from.length === 0} onClick={takeBack}>
          Take back a point
        </button>
        <button type="button" disabled={from.length + to.length === 0} onClick={() => setValues({ from: [], to: [] })}>
          Clear
        </button>
      </div>
    </>
  );
}
