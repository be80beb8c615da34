import { UsageError } from '../core/errors.ts';
import { listed } from '../core/wording.ts';
import type { ParameterValue, ParameterValues } from '../geometry/layer.ts';
import type { Parameter, ToolDeclaration } from './declaration.ts';

export function flagOf({ name }: { name: string }): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** What a parameter accepts, to follow "must be". */
export function acceptedValues(parameter: Parameter): string {
  if (parameter.type === 'switch') return 'on or off';
  if (parameter.type === 'length') return 'a number above 0';
  const { min = 0, max } = parameter;
  return max === undefined ? `a whole number of ${min} or more` : `a whole number from ${min} to ${max}`;
}

export function accepts(parameter: Parameter, value: ParameterValue): boolean {
  if (parameter.type === 'switch') return typeof value === 'boolean';
  if (typeof value !== 'number' || !Number.isFinite(value)) return false;
  if (parameter.type === 'length') return value > 0;
  return Number.isInteger(value) && value >= (parameter.min ?? 0) && value <= (parameter.max ?? Infinity);
}

/** A number as people type it, with a decimal point or comma. NaN for anything else, and for the ambiguous "1,000". */
export function parseNumber(text: string): number {
  const trimmed = text.trim();
  const isNumber =
    /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(trimmed) && !/^[+-]?[1-9]\d{0,2},\d{3}$/.test(trimmed);
  return isNumber ? Number(trimmed.replace(',', '.')) : Number.NaN;
}

/** Checks the given values and fills in defaults. `nameOf` says how messages refer to a parameter. */
export function resolveParameters(
  tool: ToolDeclaration,
  given: ParameterValues,
  nameOf: (parameter: Parameter) => string = ({ name }) => name,
): ParameterValues {
  const unknown = Object.keys(given).find((key) => !tool.parameters.some(({ name }) => name === key));
  if (unknown) throw new UsageError(`${tool.name} has no parameter named ${unknown}`);
  const alternatives = tool.parameters.filter(({ name }) => tool.alternatives?.names.includes(name));
  const chosen = alternatives.filter(({ name }) => name in given);
  if (chosen.length > 1) throw new UsageError(`give only one of ${listed(chosen.map(nameOf), 'and')}`);

  const resolved: ParameterValues = {};
  for (const parameter of tool.parameters) {
    if (alternatives.includes(parameter) && parameter !== (chosen[0] ?? alternatives[0])) continue;
    const value = given[parameter.name] ?? (parameter.type === 'switch' ? false : parameter.default);
    if (value === undefined || !accepts(parameter, value)) {
      throw new UsageError(`${nameOf(parameter)} must be ${acceptedValues(parameter)}`);
    }
    resolved[parameter.name] = value;
  }
  return resolved;
}
