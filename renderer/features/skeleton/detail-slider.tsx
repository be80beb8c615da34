import type { ReactElement } from 'react';
import { counted } from '../../../compute/core/wording.ts';
import { atDetail } from '../../../compute/geometry/curves.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { useDocument } from '../../document/document.ts';
import { record } from '../../document/history.ts';
import { Field } from '../../widgets/field.tsx';

/** The layer as if it had been made with this detail, so that its facts, its exports and its recipe all follow. */
function withDetail(layer: Layer, percent: number): Layer {
  const { data, made } = layer;
  if (data.kind !== 'curves') return layer;
  const remade = made.type === 'tool' ? { ...made, parameters: { ...made.parameters, divergence: percent } } : made;
  return { ...layer, data: atDetail(data, percent), made: remade };
}

/** Moves of the slider in a row are one undo step. */
function changeDetail({ id, name }: Layer, percent: number): void {
  const label = `Change the branch detail of ${name}`;
  useDocument.setState((state) => {
    const layers = state.layers.map((layer) => (layer.id === id ? withDetail(layer, percent) : layer));
    const continues = state.past.at(-1)?.label === label && state.future.length === 0;
    return continues ? { layers } : record(state, label, { layers, selectedId: state.selectedId });
  });
}

export function DetailSlider({ layer }: { layer: Layer }): ReactElement | undefined {
  const { data } = layer;
  if (data.kind !== 'curves' || !data.detail) return undefined;
  const { percent } = data.detail;
  const { components, loops, ends } = data.measures;
  return (
    <>
      <Field
        label="Detail"
        help="Adds or takes away branches at once. 0 is the core alone; above 25, bumps and corners come in."
      >
        {(id) => (
          <>
            <input
              id={id}
              className="skeleton-slider"
              type="range"
              value={percent}
              onChange={({ target }) => changeDetail(layer, target.valueAsNumber)}
            />
            <span className="skeleton-percent">{percent}%</span>
          </>
        )}
      </Field>
      <p className="muted">{[counted(components, 'part'), counted(loops, 'loop'), counted(ends, 'end')].join(', ')}</p>
    </>
  );
}
