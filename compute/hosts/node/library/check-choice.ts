import { UsageError } from '../../../core/errors.ts';
import { listed } from '../../../core/wording.ts';

/** Callers in plain JavaScript have no types to stop them. */
export function checkChoice(name: string, value: string | undefined, choices: readonly string[]): void {
  if (value !== undefined && !choices.includes(value))
    throw new UsageError(`${name} must be ${listed([...choices], 'or')}`);
}
