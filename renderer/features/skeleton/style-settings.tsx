import type { ReactElement } from 'react';
import { grouped } from '../../../compute/core/wording.ts';
import type { Rgb } from '../../../compute/display/colors.ts';
import { CRITICAL_COLORS, FIELD_RANGES, FIELD_STOPS } from '../../../compute/display/field-slice.ts';
import { CRITICAL_TYPES, type CurveData } from '../../../compute/geometry/curves.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { changeStyle } from '../../document/document.ts';
import { curveStyleOf } from '../../viewport/curves/curve-style.ts';
import { AXIS_NAMES } from '../../viewport/layer-object.ts';
import { Field, SelectField } from '../../widgets/field.tsx';

const cssColor = (color: Rgb): string => `rgb(${color.join(' ')})`;

interface StyleSwitchProps {
  layer: Layer;
  setting: 'onTop' | 'criticalPoints';
  label: string;
  help: string;
}

function StyleSwitch({ layer, setting, ...field }: StyleSwitchProps): ReactElement {
  return (
    <Field {...field}>
      {(id) => (
        <input
          id={id}
          type="checkbox"
          checked={curveStyleOf(layer.style)[setting]}
          onChange={({ target }) => changeStyle(layer, { [setting]: target.checked })}
        />
      )}
    </Field>
  );
}

function FieldSlice({ layer }: { layer: Layer }): ReactElement {
  const { fieldAxis, fieldPlace, fieldQuantity } = curveStyleOf(layer.style);
  const [low, high] = FIELD_RANGES[fieldQuantity];
  return (
    <>
      <SelectField
        label="Field slice"
        help="Cuts the force field across one axis of its grid. The darts point the way that it pushes."
        value={AXIS_NAMES[fieldAxis] ?? 'none'}
        options={[['none', 'None'], ...AXIS_NAMES.map((axis) => [axis, `Across ${axis.toUpperCase()}`] as const)]}
        onChange={(axis) => changeStyle(layer, { fieldAxis: axis })}
      />
      {fieldAxis >= 0 && (
        <>
          <Field label="Slice place">
            {(id) => (
              <input
                id={id}
                className="skeleton-slider"
                type="range"
                max={1}
                step={0.004}
                value={fieldPlace}
                onChange={({ target }) => changeStyle(layer, { fieldPlace: target.valueAsNumber })}
              />
            )}
          </Field>
          <SelectField
            label="Slice shows"
            help="The force is 0 where the walls' pushes balance. The divergence is lowest where they converge."
            value={fieldQuantity}
            options={[
              ['force', 'Force'],
              ['divergence', 'Divergence'],
            ]}
            onChange={(quantity) => changeStyle(layer, { fieldQuantity: quantity })}
          />
          <p className="field-scale muted">
            {low}
            <span style={{ background: `linear-gradient(to right, ${FIELD_STOPS.map(cssColor).join(', ')})` }} />
            {high}
          </p>
        </>
      )}
    </>
  );
}

export function StyleSettings({ layer, data }: { layer: Layer; data: CurveData }): ReactElement {
  return (
    <>
      <StyleSwitch
        layer={layer}
        setting="onTop"
        label="Show through"
        help="Draws the curves over the solid round them."
      />
      {data.criticalPoints && (
        <StyleSwitch
          layer={layer}
          setting="criticalPoints"
          label="Critical points"
          help="Marks where the force is zero."
        />
      )}
      {curveStyleOf(layer.style).criticalPoints && (
        <div className="critical-key">
          {CRITICAL_TYPES.map((type, index) => (
            <p key={type} className="category">
              <span className="swatch" style={{ background: cssColor(CRITICAL_COLORS[type]) }} />
              {type} <span className="muted">{grouped(data.criticalPoints?.counts[index] ?? 0)}</span>
            </p>
          ))}
        </div>
      )}
      {data.field && <FieldSlice layer={layer} />}
    </>
  );
}
