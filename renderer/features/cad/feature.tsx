import { type ReactElement, type SyntheticEvent, useState } from 'react';
import { isCadFile } from '../../../compute/formats/registry.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { parseNumber } from '../../../compute/tools/parameters.ts';
import { replaceLayer } from '../../document/rerun.ts';
import { runJob } from '../../jobs/jobs.ts';
import type { Feature } from '../../panels/feature.ts';
import { Field } from '../../widgets/field.tsx';

function Tessellation({ layer }: { layer: Layer }): ReactElement | undefined {
  const { made, name, units, colorBy } = layer;
  const [typed, setTyped] = useState(String((made.type === 'file' && made.tolerance) || ''));
  if (made.type !== 'file' || !isCadFile(made.path)) return undefined;
  const tolerance = typed.trim() === '' ? undefined : parseNumber(typed);
  const isValid = tolerance === undefined || tolerance > 0;
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    void runJob({
      title: `Tessellate ${name}`,
      request: { kind: 'import', path: made.path, tolerance },
      use: ([{ data }]) => replaceLayer(layer, { data, colorBy, made: { ...made, tolerance } }),
    });
  };
  return (
    <form className="form" onSubmit={submit}>
      <Field label="Tolerance" help="How far the triangles may stray from the model's surfaces.">
        {(id) => (
          <>
            <input
              id={id}
              type="text"
              inputMode="decimal"
              placeholder="by its size"
              value={typed}
              aria-invalid={!isValid}
              onChange={({ target }) => setTyped(target.value)}
            />
            <span className="muted">{units}</span>
          </>
        )}
      </Field>
      <button type="submit" disabled={!isValid || tolerance === made.tolerance}>
        Tessellate again
      </button>
    </form>
  );
}

export const feature: Feature = { LayerSection: Tessellation };
