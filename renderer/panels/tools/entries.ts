import type { Layer, ParameterValue } from '../../../compute/geometry/layer.ts';
import type { Parameter, ToolDeclaration } from '../../../compute/tools/declaration.ts';
import { acceptedValues, accepts, parseNumber } from '../../../compute/tools/parameters.ts';

/** What a control holds: a number is kept as typed, so that half-typed text is not rewritten. */
export type Entry = string | boolean;

export function isOptional({ alternatives }: ToolDeclaration, parameter: Parameter): boolean {
  return (
    parameter.type !== 'switch' && parameter.default === undefined && !alternatives?.names.includes(parameter.name)
  );
}

export function startingEntry(parameter: Parameter, input: Layer | undefined): Entry {
  if (parameter.type === 'switch') return parameter.default ?? false;
  if (parameter.type === 'choice') return parameter.default;
  return String(parameter.default ?? (input && parameter.suggest?.(input.data)) ?? '');
}

/** An entry's value, or what is wrong with it. An optional number that is left empty has neither. */
export function readEntry(
  tool: ToolDeclaration,
  parameter: Parameter,
  entry: Entry,
): { value?: ParameterValue; problem?: string } {
  const isNumber = typeof entry === 'string' && parameter.type !== 'choice';
  if (isNumber && entry.trim() === '' && isOptional(tool, parameter)) return {};
  const value = isNumber ? parseNumber(entry) : entry;
  return accepts(parameter, value)
    ? { value }
    : { problem: `${parameter.label} must be ${acceptedValues(parameter)}.` };
}
