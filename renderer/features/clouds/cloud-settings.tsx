import type { ReactElement } from 'react';
import { grouped } from '../../../compute/core/wording.ts';
import { trimmedRange } from '../../../compute/display/cloud-tally.ts';
import { type ColorScale, colorScaleOf, rangeSetting, shownRange } from '../../../compute/display/color-scale.ts';
import { roundedOutwards } from '../../../compute/geometry/cloud/point-fields.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { changeStyle } from '../../document/document.ts';
import { POINT_BUDGETS, POINT_SIZES, pointBudgetOf, pointSizeOf } from '../../viewport/cloud/cloud-style.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { flatColorOf } from '../../viewport/flat-color.ts';
import { useCloudStatus } from '../../viewport/view-status.ts';
import { Field, SelectField } from '../../widgets/field.tsx';
import { NumberInput } from '../../widgets/number-input.tsx';

/** At each end of the values. */
const OUTLIER_FRACTION = 0.02;
const FIRST_FLAT_COLOR = '#5fb4e6';

export function CloudSettings({ layer }: { layer: Layer }): ReactElement | undefined {
  if (layer.data.kind !== 'cloud') return undefined;
  const scale = !flatColorOf(layer.style) && colorScaleOf(layer);
  return (
    <>
      {scale && <ColorRange layer={layer} scale={scale} />}
      <Field label="One colour" help="Draws every point alike, to tell this cloud from another in the same place.">
        {(id) => (
          <>
            <input
              id={id}
              type="checkbox"
              checked={flatColorOf(layer.style) !== undefined}
              onChange={({ target }) => changeStyle(layer, { color: target.checked && FIRST_FLAT_COLOR })}
            />
            {flatColorOf(layer.style) && (
              <input
                type="color"
                aria-label="Colour of the points"
                value={String(layer.style?.color)}
                onChange={({ target }) => changeStyle(layer, { color: target.value })}
              />
            )}
          </>
        )}
      </Field>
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
  return (
    <>
      <Field label="Colour range" help="The values at the two ends of the colour scale.">
        {(id) =>
          ['from', 'to'].map((word, end) => (
            <NumberInput
              key={word}
              id={end === 0 ? id : undefined}
              aria-label={`Colour range ${word}`}
              value={shown[end]}
              accepts={(typed) => (end === 0 ? typed < shown[1] : typed > shown[0])}
              onCommit={(typed) => setRange(shown.with(end, typed))}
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
