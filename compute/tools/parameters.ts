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
  if (parameter.type === 'choice') return listed(Object.keys(parameter.choices), 'or');
  if (parameter.type === 'length') return 'a number above 0';
  if (parameter.type === 'share') return 'a number above 0 and at most 1';
  const { min = 0, max } = parameter;
  const noun = parameter.type === 'integer' ? 'a whole number' : 'a number';
  return max === undefined ? `${noun} of ${min} or more` : `${noun} from ${min} to ${max}`;
}

export function accepts(parameter: Parameter, value: ParameterValue): boolean {
  if (parameter.type === 'switch') return typeof value === 'boolean';
  if (parameter.type === 'choice') return typeof value === 'string' && Object.hasOwn(parameter.choices, value);
  if (typeof value !== 'number' || !Number.isFinite(value)) return false;
  if (parameter.type === 'length') return value > 0;
  if (parameter.type === 'share') return value > 0 && value <= 1;
  if (parameter.type === 'integer' && !Number.isInteger(value)) return false;
  return value >= (parameter.min ?? 0) && value <= (parameter.max ?? Infinity);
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
    const value = given[parameter.name] ?? parameter.default ?? (parameter.type === 'switch' ? false : undefined);
    if (value === undefined && !alternatives.includes(parameter)) continue;
    if (value === undefined || !accepts(parameter, value)) {
      throw new UsageError(`${nameOf(parameter)} must be ${acceptedValues(parameter)}`);
    }
    resolved[parameter.name] = value;
  }
  return resolved;
}
