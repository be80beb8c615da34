import type { ReactElement } from 'react';
import type { Layer, ParameterValue } from '../../compute/geometry/layer.ts';
import type { Parameter } from '../../compute/tools/declaration.ts';
import { acceptedValues, accepts, parseNumber } from '../../compute/tools/parameters.ts';
import { Field } from '../widgets/field.tsx';

/** What a control holds: a number is kept as typed, so that half-typed text is not rewritten. */
export type Entry = string | boolean;

export function startingEntry(parameter: Parameter, input: Layer | undefined): Entry {
  if (parameter.type === 'switch') return parameter.default ?? false;
  if (parameter.type === 'choice') return parameter.default;
  return String(parameter.default ?? (input && parameter.suggest?.(input.data)) ?? '');
}

export function valueOfEntry(entry: Entry): ParameterValue {
  return typeof entry === 'string' ? parseNumber(entry) : entry;
}

export function problemWith(parameter: Parameter, entry: Entry): string | undefined {
  return accepts(parameter, valueOfEntry(entry))
    ? undefined
    : `${parameter.label} must be ${acceptedValues(parameter)}.`;
}

interface ParameterFieldProps {
  parameter: Parameter;
  entry: Entry;
  input: Layer | undefined;
  onChange: (entry: Entry) => void;
}

export function ParameterField({ parameter, entry, input, onChange }: ParameterFieldProps): ReactElement {
  const unit = parameter.type === 'length' && input?.units !== 'unknown' && input?.units;
  return (
    <Field label={parameter.label} help={parameter.help}>
      {(id) =>
        typeof entry === 'boolean' ? (
          <input id={id} type="checkbox" checked={entry} onChange={({ target }) => onChange(target.checked)} />
        ) : (
          <>
            <input
              id={id}
              type="text"
              inputMode="decimal"
              value={entry}
              aria-invalid={problemWith(parameter, entry) !== undefined}
              onChange={({ target }) => onChange(target.value)}
            />
            {unit && <span className="muted">{unit}</span>}
          </>
        )
      }
    </Field>
  );
}
