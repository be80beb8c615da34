import { type ReactElement, type ReactNode, useId } from 'react';

interface FieldProps {
  label: string;
  help?: string;
  /** Puts the control under the label, where it has the panel's whole width. */
  isWide?: boolean;
  /** Makes the control, which must take the given id. */
  children: (id: string) => ReactNode;
}

export function Field({ label, help, isWide, children }: FieldProps): ReactElement {
  const id = useId();
  return (
    <div className={isWide ? 'field wide' : 'field'} title={help}>
      <label htmlFor={id}>{label}</label>
      <div className="control">{children(id)}</div>
    </div>
  );
}

interface SelectFieldProps<Value extends string> extends Omit<FieldProps, 'children'> {
  value: Value;
  options: readonly (readonly [Value, string])[];
  onChange: (value: Value) => void;
}

export function SelectField<Value extends string>({
  value,
  options,
  onChange,
  ...field
}: SelectFieldProps<Value>): ReactElement {
  return (
    <Field {...field}>
      {(id) => (
        <select
          id={id}
          value={value}
          disabled={options.length === 0}
          title={[options.find(([option]) => option === value)?.[1], field.help].filter(Boolean).join('. ')}
          onChange={({ target }) => onChange(target.value as Value)}
        >
          {options.map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}
