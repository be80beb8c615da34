import { FolderOpen } from 'lucide-react';
import { type ReactElement, useLayoutEffect, useRef } from 'react';
import { attributesOf, boundsOf, type Layer } from '../../../compute/geometry/layer.ts';
import type { Parameter, ToolDeclaration } from '../../../compute/tools/declaration.ts';
import { isText } from '../../../compute/tools/parameters.ts';
import { bridge } from '../../bridge.ts';
import { Field, SelectField } from '../../widgets/field.tsx';
import { PathField } from '../../widgets/path-field.tsx';
import { type Entry, isOptional, readEntry } from './entries.ts';

/** Three numbers this large do not fit beside a label. */
const LONG_COORDINATE = 1000;

interface ParameterFieldProps {
  tool: ToolDeclaration;
  parameter: Parameter;
  entry: Entry;
  input: Layer | undefined;
  onChange: (entry: Entry) => void;
}

export function ParameterField({ tool, parameter, entry, input, onChange }: ParameterFieldProps): ReactElement {
  const { label, help } = parameter;
  const textField = useRef<HTMLInputElement>(null);
  const typed = useRef<Entry>(undefined);
  // A suggestion that arrives in the focused field is selected, so that typing replaces it and does not add to it.
  useLayoutEffect(() => {
    if (entry !== typed.current && document.activeElement === textField.current) textField.current?.select();
  }, [entry]);
  if (parameter.type === 'choice') {
    const options = Object.entries(parameter.choices);
    return <SelectField label={label} help={help} value={String(entry)} options={options} onChange={onChange} />;
  }
  if (parameter.type === 'attribute') {
    const names = input ? attributesOf(input.data).map(({ name }) => name) : [];
    const options = [...new Set([...(isOptional(tool, parameter) ? [''] : []), String(entry), ...names])].map(
      (name) => [name, name || 'None'] as const,
    );
    return <SelectField label={label} help={help} value={String(entry)} options={options} onChange={onChange} />;
  }
  if (parameter.type === 'file' || parameter.type === 'folder' || parameter.type === 'output-folder') {
    return (
      <PathField
        label={label}
        help={help}
        kind={parameter.type}
        path={String(entry)}
        isOptional={isOptional(tool, parameter)}
        onChange={onChange}
      />
    );
  }
  const { value, problem } = readEntry(tool, parameter, entry);
  const unit = parameter.type === 'length' && input?.units !== 'unknown' && input?.units;
  const bounds = input && boundsOf(input.data);
  const isFarOff = bounds ? Math.max(...bounds.max.map(Math.abs)) >= LONG_COORDINATE : false;
  const percentage = parameter.type === 'fraction' && value && `${Number((100 * Number(value)).toPrecision(3))}%`;
  return (
    <Field
      label={label}
      help={help}
      isWide={parameter.type === 'numbers' && (parameter.counts?.includes(3) ?? true) && isFarOff}
    >
      {(id) =>
        typeof entry === 'boolean' ? (
          <input id={id} type="checkbox" checked={entry} onChange={({ target }) => onChange(target.checked)} />
        ) : (
          <>
            <input
              id={id}
              ref={textField}
              type="text"
              inputMode={isText(parameter) ? 'text' : 'decimal'}
              value={entry}
              placeholder={isOptional(tool, parameter) ? 'optional' : undefined}
              aria-invalid={problem !== undefined}
              onChange={({ target }) => {
                typed.current = target.value;
                onChange(target.value);
              }}
            />
            {parameter.type === 'system' && (
              <button
                type="button"
                className="icon"
                aria-label="Choose a .prj file"
                onClick={() => void bridge.choosePath('file').then((path) => path && onChange(path))}
              >
                <FolderOpen size={14} />
              </button>
            )}
            {(unit || percentage) && <span className="muted">{unit || percentage}</span>}
          </>
        )
      }
    </Field>
  );
}
