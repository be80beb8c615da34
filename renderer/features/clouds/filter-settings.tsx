import { type ReactElement, useEffect } from 'react';
import { grouped } from '../../../compute/core/wording.ts';
import { categoryOf } from '../../../compute/display/categories.ts';
import { colorScaleOf, shownRange } from '../../../compute/display/color-scale.ts';
import type { Attribute } from '../../../compute/geometry/attribute.ts';
import type { CloudData } from '../../../compute/geometry/cloud/cloud.ts';
import { HEIGHT, holdsClasses, roundedOutwards, valueRange } from '../../../compute/geometry/cloud/point-fields.ts';
import { attributesOf, type Layer } from '../../../compute/geometry/layer.ts';
import { filter } from '../../../compute/tools/filter/declaration.ts';
import type { ToolProps } from '../../panels/feature.ts';
import { ParameterField } from '../../panels/tools/parameter-field.tsx';
import { setFormValues, useToolForm } from '../../panels/tools/use-tool-form.ts';
import { SelectField } from '../../widgets/field.tsx';
import { useLabels } from './use-labels.ts';

const GROUND = 2;

/** Starts a test of one attribute, from the range that its colour scale has. */
function filterBy(layer: Layer, name: string): void {
  const attribute = attributesOf(layer.data).find((other) => other.name === name);
  const blank = { attribute: name, min: '', max: '', classes: '', component: '' };
  if (attribute && holdsClasses(attribute)) {
    const [least, greatest] = attribute.range;
    setFormValues(filter, { ...blank, classes: [least <= GROUND && GROUND <= greatest ? GROUND : least] });
    return;
  }
  const scale = colorScaleOf({ ...layer, colorBy: attribute?.name });
  const range = scale ? shownRange(scale, layer.style) : attribute && valueRange(attribute);
  const [min, max] = range ? roundedOutwards(...range) : ['', ''];
  setFormValues(filter, { ...blank, min, max, component: attribute && attribute.components > 1 ? 1 : '' });
}

/** What the cloud is coloured by is most likely what the user wants to filter by. */
function firstChoice(layer: Layer): string {
  const attributes = attributesOf(layer.data);
  const shown = attributes.find(({ name, components }) => name === layer.colorBy && components === 1);
  return shown?.name ?? HEIGHT;
}

export function FilterSettings({ inputs, values }: ToolProps<typeof filter>): ReactElement | undefined {
  const form = useToolForm(filter);
  const layer: Layer | undefined = inputs.cloud;
  const attributes = layer ? attributesOf(layer.data) : [];
  const names = [...new Set([HEIGHT, ...attributes.map(({ name }) => name)])];
  const chosen = String(values.attribute);
  const isOffered = names.includes(chosen);
  useEffect(() => {
    if (layer && !isOffered) filterBy(layer, firstChoice(layer));
  }, [layer, isOffered]);
  if (layer?.data.kind !== 'cloud' || !isOffered) return undefined;

  const attribute = attributes.find(({ name }) => name === chosen);
  const hasClasses = attribute && holdsClasses(attribute);
  const shown = hasClasses ? [] : ['min', 'max', ...(attribute && attribute.components > 1 ? ['component'] : [])];
  return (
    <>
      <SelectField
        label="By"
        value={chosen}
        options={names.map((name) => [name, name === HEIGHT ? 'Height' : name] as const)}
        onChange={(name) => filterBy(layer, name)}
      />
      {hasClasses && <ClassList data={layer.data} attribute={attribute} kept={values.classes ?? []} />}
      {form.fields
        .filter(({ parameter }) => shown.includes(parameter.name) || parameter.type === 'switch')
        .map(({ parameter, entry }) => (
          <ParameterField
            key={parameter.name}
            tool={filter}
            parameter={parameter}
            entry={entry}
            input={layer}
            onChange={(typed) => form.setEntries({ [parameter.name]: typed })}
          />
        ))}
    </>
  );
}

function ClassList({ data, attribute, kept }: { data: CloudData; attribute: Attribute; kept: number[] }): ReactElement {
  const labels = useLabels(data, attribute);
  const toggle = (value: number, isKept: boolean): void => {
    const classes = labels
      .map((label) => label.value)
      .filter((other) => (other === value ? isKept : kept.includes(other)));
    // An empty entry would mean "no list", and keep every class. This one makes the form ask for some.
    setFormValues(filter, { classes: classes.length > 0 ? classes : 'none' });
  };
  return (
    <fieldset className="class-list" aria-label="Classes">
      {labels.length === 0 && <p className="muted">Counting…</p>}
      {labels.map(({ value, count }) => {
        const { label, color } = categoryOf(attribute, value);
        return (
          <label key={value} className="category">
            <input
              type="checkbox"
              checked={kept.includes(value)}
              onChange={({ target }) => toggle(value, target.checked)}
            />
            <span className="swatch" style={{ background: `rgb(${color.join(' ')})` }} />
            {label} <span className="muted">{grouped(count)}</span>
          </label>
        );
      })}
    </fieldset>
  );
}
