import type { ReactElement } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import type { Parameter, ToolDeclaration } from '../../../compute/tools/declaration.ts';
import { Field, SelectField } from '../../widgets/field.tsx';
import { type Entry, isOptional, readEntry } from './entries.ts';

interface ParameterFieldProps {
  tool: ToolDeclaration;
  parameter: Parameter;
  entry: Entry;
  input: Layer | undefined;
  onChange: (entry: Entry) => void;
}

export function ParameterField({ tool, parameter, entry, input, onChange }: ParameterFieldProps): ReactElement {
  const { label, help } = parameter;
  if (parameter.type === 'choice') {
    const options = Object.entries(parameter.choices);
    return <SelectField label={label} help={help} value={String(entry)} options={options} onChange={onChange} />;
  }
  const { value, problem } = readEntry(tool, parameter, entry);
  const unit = parameter.type === 'length' && input?.units !== 'unknown' && input?.units;
  const percentage = parameter.type === 'share' && value && `${Number((100 * Number(value)).toPrecision(3))}%`;
  return (
    <Field label={label} help={help}>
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
              placeholder={isOptional(tool, parameter) ? 'optional' : undefined}
              aria-invalid={problem !== undefined}
              onChange={({ target }) => onChange(target.value)}
            />
            {(unit || percentage) && <span className="muted">{unit || percentage}</span>}
          </>
        )
      }
    </Field>
  );
}
