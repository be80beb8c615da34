import type { ComponentProps, ReactElement } from 'react';
import { parseNumber } from '../../compute/tools/parameters.ts';

interface NumberInputProps extends Omit<ComponentProps<'input'>, 'value'> {
  value: number | string;
  accepts?: (typed: number) => boolean;
  onCommit: (typed: number) => void;
}

/** A number that counts once its field is left. One that is not accepted gives way to the old value. */
export function NumberInput({ value, accepts, onCommit, ...rest }: NumberInputProps): ReactElement {
  const commit = (input: HTMLInputElement): void => {
    const typed = parseNumber(input.value);
    if (input.value !== input.defaultValue && Number.isFinite(typed) && (accepts?.(typed) ?? true)) onCommit(typed);
    else input.value = input.defaultValue;
  };
  return (
    <input
      {...rest}
      ref={(input) => {
        if (input && input !== document.activeElement) input.value = String(value);
      }}
      type="text"
      inputMode="decimal"
      defaultValue={value}
      onBlur={({ target }) => commit(target)}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && commit(currentTarget)}
    />
  );
}
