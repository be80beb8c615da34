import type { ReactElement } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { parseNumber } from '../../../compute/tools/parameters.ts';
import { Field } from '../../widgets/field.tsx';
import { useControlEntry } from './use-tool-form.ts';

/** The radius of a tool's brush, or undefined while what is typed is none, and the field for it. */
export function useBrushRadius(
  tool: string,
  layer: Layer | undefined,
  suggested: string,
): [number | undefined, ReactElement] {
  const [entry, setEntry] = useControlEntry(tool, 'brushRadius', suggested);
  const radius = parseNumber(entry);
  const isValid = radius > 0 && Number.isFinite(radius);
  const field = (
    <Field label="Brush radius">
      {(id) => (
        <>
          <input
            id={id}
            type="text"
            inputMode="decimal"
            value={entry}
            aria-invalid={!isValid}
            onChange={({ target }) => setEntry(target.value)}
          />
          {layer && layer.units !== 'unknown' && <span className="muted">{layer.units}</span>}
        </>
      )}
    </Field>
  );
  return [isValid ? radius : undefined, field];
}
