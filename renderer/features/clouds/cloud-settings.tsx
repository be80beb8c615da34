import type { ReactElement } from 'react';
import { grouped } from '../../../compute/core/wording.ts';
import { trimmedRange } from '../../../compute/display/cloud-tally.ts';
import { type ColorScale, colorScaleOf, rangeSetting, shownRange } from '../../../compute/display/color-scale.ts';
import { roundedOutwards } from '../../../compute/geometry/cloud/point-fields.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { parseNumber } from '../../../compute/tools/parameters.ts';
import { changeStyle } from '../../document/document.ts';
import { POINT_BUDGETS, POINT_SIZES, pointBudgetOf, pointSizeOf } from '../../viewport/cloud/cloud-style.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { useCloudStatus } from '../../viewport/view-status.ts';
import { Field, SelectField } from '../../widgets/field.tsx';

/** At each end of the values. */
const OUTLIER_FRACTION = 0.02;

export function CloudSettings({ layer }: { layer: Layer }): ReactElement | undefined {
  if (layer.data.kind !== 'cloud') return undefined;
  const scale = colorScaleOf(layer);
  return (
    <>
      {scale && <ColorRange layer={layer} scale={scale} />}
      <Field label="Point size" help="Points grow with the gaps between them. This makes them all larger or smaller.">
        {(id) => (
          <input
            id={id}
            className="cloud-size"
            type="range"
            min={POINT_SIZES.least}
            max={POINT_SIZES.greatest}
            step={0.05}
            value={pointSizeOf(layer.style)}
            onChange={({ target }) => changeStyle(layer, { pointSize: target.valueAsNumber })}
          />
        )}
      </Field>
      <SelectField
        label="Point budget"
        help="The most points of this cloud that are drawn at once. Tools and exports always use them all."
        value={String(pointBudgetOf(layer.style, viewer.maxPoints))}
        options={POINT_BUDGETS.map((budget) => [String(budget), grouped(budget)] as const)}
        onChange={(budget) => changeStyle(layer, { pointBudget: Number(budget) })}
      />
    </>
  );
}

function ColorRange({ layer, scale }: { layer: Layer; scale: ColorScale }): ReactElement {
  const { tally } = useCloudStatus(layer) ?? {};
  const ends = shownRange(scale, layer.style);
  const shown = ends === scale.range ? roundedOutwards(...ends) : ends;
  const setRange = (range: number[]): void => changeStyle(layer, { [rangeSetting(scale)]: range });
  const commit = (end: number, input: HTMLInputElement): void => {
    const [low, high] = shown.map((value, at) => (at === end ? parseNumber(input.value) : value));
    if (low < high && Number.isFinite(high - low) && [low, high][end] !== shown[end]) setRange([low, high]);
    else input.value = String(shown[end]);
  };
  return (
    <>
      <Field label="Colour range" help="The values at the two ends of the colour scale.">
        {(id) =>
          ['from', 'to'].map((word, end) => (
            <input
              key={word + scale.name + shown[end]}
              id={end === 0 ? id : undefined}
              aria-label={`Colour range ${word}`}
              type="text"
              inputMode="decimal"
              defaultValue={shown[end]}
              onBlur={({ target }) => commit(end, target)}
              onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
            />
          ))
        }
      </Field>
      <div className="field">
        <span />
        <div className="control">
          <button
            type="button"
            title={`Leave out the lowest and the highest ${100 * OUTLIER_FRACTION}% of the values`}
            disabled={!tally}
            onClick={() => tally && setRange(roundedOutwards(...trimmedRange(tally, OUTLIER_FRACTION)))}
          >
            Trim
          </button>
          <button
            type="button"
            title="Span all the values"
            disabled={ends === scale.range}
            onClick={() => setRange(scale.usualEnds ? roundedOutwards(...scale.range) : [])}
          >
            Full
          </button>
        </div>
      </div>
    </>
  );
}
