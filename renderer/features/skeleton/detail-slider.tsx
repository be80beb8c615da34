import type { ReactElement } from 'react';
import { counted } from '../../../compute/core/wording.ts';
import { atDetail } from '../../../compute/geometry/curves.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { adjustLayer } from '../../document/document.ts';
import { Field } from '../../widgets/field.tsx';

/** The layer as if it had been made with this detail, so that its facts, its exports and its recipe all follow. */
function withDetail(layer: Layer, percent: number): Layer {
  const { data, made } = layer;
  if (data.kind !== 'curves') return layer;
  const remade = made.type === 'tool' ? { ...made, parameters: { ...made.parameters, divergence: percent } } : made;
  return { ...layer, data: atDetail(data, percent), made: remade };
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
              onChange={({ target }) =>
                adjustLayer(`Change the branch detail of ${layer.name}`, layer.id, (old) =>
                  withDetail(old, target.valueAsNumber),
                )
              }
            />
            <span className="skeleton-percent">{percent}%</span>
          </>
        )}
      </Field>
      <p className="muted">{[counted(components, 'part'), counted(loops, 'loop'), counted(ends, 'end')].join(', ')}</p>
    </>
  );
}
