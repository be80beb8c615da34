import type { Layer, ParameterValue } from '../../../compute/geometry/layer.ts';
import type { Measures, Parameter, ToolDeclaration } from '../../../compute/tools/declaration.ts';
import { acceptedValues, accepts, isPath, parseValue } from '../../../compute/tools/parameters.ts';

/** What a control holds: a number is kept as typed, so that half-typed text is not rewritten. */
export type Entry = string | boolean;

export function isOptional({ alternatives }: ToolDeclaration, parameter: Parameter): boolean {
  const { type, isRequired, name } = parameter;
  return (
    type !== 'switch' &&
    parameter.default === undefined &&
    !isRequired &&
    (alternatives?.isOptional || !alternatives?.names.includes(name))
  );
}

export function entryOf(value: ParameterValue): Entry {
  return typeof value === 'boolean' ? value : [value].flat().join(', ');
}

export function startingEntry(parameter: Parameter, input: Layer | undefined, measures: Measures): Entry {
  if (parameter.type === 'switch') return parameter.default ?? (input && parameter.suggest?.(input.data)) ?? false;
  if (parameter.type === 'choice') return parameter.default;
  return entryOf(parameter.default ?? (input && parameter.suggest?.(input.data, measures)) ?? '');
}

/** An entry's value, or what is wrong with it. An optional one that is left empty has neither. */
export function readEntry(
  tool: ToolDeclaration,
  parameter: Parameter,
  entry: Entry,
): { value?: ParameterValue; problem?: string } {
  if (typeof entry === 'string' && entry.trim() === '' && isOptional(tool, parameter)) return {};
  const value = typeof entry === 'string' ? parseValue(parameter, entry) : entry;
  if (accepts(parameter, value)) return { value };
  if (parameter.panel === 'none') return { problem: `Mark the ${parameter.label.toLowerCase()} in the view first.` };
  if (parameter.type === 'numbers' && entry === '')
    return { problem: `Give ${parameter.label}, as ${parameter.placeholder}` };
  return {
    problem: isPath(parameter)
      ? `Choose ${acceptedValues(parameter)} for ${parameter.label}.`
      : `${parameter.label} must be ${acceptedValues(parameter)}.`,
  };
}
