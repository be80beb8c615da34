import { type ReactElement, use } from 'react';
import { sizeOf } from '../../compute/geometry/bounds.ts';
import { systemInWords } from '../../compute/geometry/coordinate-system.ts';
import { UNITS, UP_AXES } from '../../compute/geometry/frame.ts';
import { attributesOf, boundsOf, type Layer, reportOf } from '../../compute/geometry/layer.ts';
import { LAYER_FIGURES, type Report } from '../../compute/geometry/report.ts';
import { SAMPLES } from '../../resources/samples/catalogue.ts';
import { changeLayer, selectedLayer, useDocument } from '../document/document.ts';
import type { Snapshot } from '../document/history.ts';
import { reportUnitsOf, toolOf } from '../document/lineage.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { viewOf } from '../viewport/kinds.ts';
import { FactTable } from '../widgets/fact-table.tsx';
import { Field, SelectField } from '../widgets/field.tsx';
import { Features } from './feature.ts';
import { StepList } from './step-list.tsx';

export function PropertiesPanel(): ReactElement {
  const state = useDocument();
  const features = use(Features);
  const layer = selectedLayer(state);
  if (!layer) return <p className="panel muted">Select a layer to see what it holds and how it was made.</p>;
  const { kind: _kind, attributes: _attributes, ...contents } = reportOf(layer.data);
  const bounds = boundsOf(layer.data);
  return (
    <section className="panel form" aria-label="Properties">
      <LayerSettings layer={layer} />
      {Object.entries(features).map(
        ([key, { LayerSection }]) => LayerSection && <LayerSection key={key + layer.id} layer={layer} />,
      )}
      <h3>Contents</h3>
      <FactTable
        facts={{
          ...(bounds && { size: sizeOf(bounds).map((side) => Number(side.toPrecision(5))) }),
          ...contents,
          coordinateSystem: layer.crs ? systemInWords(layer.crs) : 'none',
        }}
        units={{ figures: LAYER_FIGURES, frame: layer }}
      />
      <h3>How it was made</h3>
      {layer.made.type === 'tool' && <StepList layer={layer} />}
      <FactTable facts={historyOf(layer, state)} units={reportUnitsOf(layer)} />
    </section>
  );
}

function LayerSettings({ layer }: { layer: Layer }): ReactElement {
  const { id, name, data } = layer;
  const attributes = attributesOf(data).map((attribute) => [attribute.name, attribute.name] as const);
  const uncolored = viewOf(data).uncolored?.(data);
  const rename = (input: HTMLInputElement): void => {
    const typed = input.value.trim();
    if (typed && typed !== name) changeLayer(`Rename ${name}`, id, { name: typed });
    else input.value = name;
  };
  return (
    <>
      <Field label="Name">
        {(inputId) => (
          <input
            key={id + name}
            id={inputId}
            type="text"
            defaultValue={name}
            onBlur={({ target }) => rename(target)}
            onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
          />
        )}
      </Field>
      {attributes.length > 0 && (
        <SelectField
          label="Colour by"
          value={layer.colorBy ?? ''}
          options={[['', uncolored ?? 'Plain'], ...attributes]}
          onChange={(colorBy) => changeLayer(`Colour ${name}`, id, { colorBy: colorBy || undefined })}
        />
      )}
      <SelectField
        label="Units"
        help="Says what the coordinates mean. It does not rescale them."
        value={layer.units}
        options={UNITS.map((units) => [units, units] as const)}
        onChange={(units) => changeLayer(`Set the units of ${name}`, id, { units })}
      />
      <SelectField
        label="Up axis"
        help="The axis that the view keeps upright."
        value={layer.up}
        options={UP_AXES.map((up) => [up, up.toUpperCase()] as const)}
        onChange={(up) => {
          changeLayer(`Set the up axis of ${name}`, id, { up, isUpGuessed: undefined });
          viewer.fit([{ ...layer, up }]);
        }}
      />
    </>
  );
}

function historyOf({ made }: Layer, { layers, deleted }: Snapshot): Report {
  if (made.type === 'file') return { file: made.path };
  if (made.type === 'sample') return { sample: SAMPLES.find(({ id }) => id === made.sample)?.title ?? made.sample };
  const { backend, adapter, computeMs, facts } = made.report;
  const inputs = Object.entries(made.inputs).map(([input, id]) => [
    input.startsWith('layer') ? input : `${input}Layer`,
    layers.find((layer) => layer.id === id)?.name ??
      `${deleted.find((layer) => layer.id === id)?.name ?? 'A layer'} (deleted)`,
  ]);
  const tool = toolOf(made)?.title ?? made.tool;
  return {
    tool,
    ...Object.fromEntries(inputs),
    ...made.parameters,
    backend,
    ...(adapter && { adapter }),
    computeMs,
    ...facts,
  };
}
