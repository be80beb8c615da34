import { UsageError } from '../core/errors.ts';
import { listed } from '../core/wording.ts';
import type { ParameterValue, ParameterValues } from '../geometry/layer.ts';
import type { Parameter, TextParameter, ToolDeclaration } from './declaration.ts';

export function flagOf({ name }: { name: string }): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

const TEXT_NOUNS: Record<TextParameter['type'], string> = {
  text: 'some text',
  attribute: "an attribute's name",
  system: 'a coordinate system',
  file: 'a file',
  folder: 'a folder',
  'output-folder': 'a folder',
};

export function isText(parameter: Parameter): parameter is TextParameter {
  return Object.hasOwn(TEXT_NOUNS, parameter.type);
}

export function isPath({ type }: Parameter): boolean {
  return type === 'file' || type === 'folder' || type === 'output-folder';
}

/** Whether the value of a `system` parameter is a file's path. */
export function namesSystemFile(value: ParameterValue): boolean {
  return /\.(prj|wkt)$/i.test(String(value));
}

/** What a parameter accepts, to follow "must be". */
export function acceptedValues(parameter: Parameter): string {
  if (parameter.type === 'switch') return 'on or off';
  if (parameter.type === 'choice') return listed(Object.keys(parameter.choices), 'or');
  if (parameter.type === 'length') return 'a number above 0';
  if (parameter.type === 'fraction') return 'a number above 0 and at most 1';
  if (parameter.type === 'numbers')
    return `${parameter.counts ? listed(parameter.counts.map(String), 'or') : 'one or more'} numbers with commas between them`;
  if (isText(parameter)) return TEXT_NOUNS[parameter.type];
  const { min = 0, max } = parameter;
  const noun = parameter.type === 'integer' ? 'a whole number' : 'a number';
  if (min === -Infinity) return max === undefined ? noun : `${noun} up to ${max}`;
  return max === undefined ? `${noun} of ${min} or more` : `${noun} from ${min} to ${max}`;
}

export function accepts(parameter: Parameter, value: ParameterValue): boolean {
  if (parameter.type === 'switch') return typeof value === 'boolean';
  if (parameter.type === 'choice') return typeof value === 'string' && Object.hasOwn(parameter.choices, value);
  if (isText(parameter)) return typeof value === 'string' && value !== '';
  if (parameter.type === 'numbers')
    return (
      Array.isArray(value) &&
      value.every(Number.isFinite) &&
      (parameter.counts?.includes(value.length) ?? value.length > 0)
    );
  if (typeof value !== 'number' || !Number.isFinite(value)) return false;
  if (parameter.type === 'length') return value > 0;
  if (parameter.type === 'fraction') return value > 0 && value <= 1;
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

/** Commas part the numbers, unless semicolons or spaces alone do: "1,5; 2" and "1,5 2" are two numbers. */
function parseNumbers(text: string): number[] {
  const trimmed = text.trim();
  return trimmed.split(trimmed.includes(';') ? ';' : /[^,\s]\s+[^,\s]/.test(trimmed) ? /\s+/ : ',').map(parseNumber);
}

/** The value that typed text stands for. `accepts` says whether it will do. */
export function parseValue(parameter: Parameter, text: string): ParameterValue {
  if (isText(parameter) || parameter.type === 'choice') return text;
  if (parameter.type !== 'numbers') return parseNumber(text);
  const numbers = parseNumbers(text);
  // Where one number will do and two will not, "0,5" has a decimal comma.
  return parameter.counts?.includes(1) && !parameter.counts.includes(numbers.length) ? [parseNumber(text)] : numbers;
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
    const found = given[parameter.name] ?? parameter.default ?? (parameter.type === 'switch' ? false : undefined);
    const value = parameter.type === 'numbers' && typeof found === 'number' ? [found] : found;
    const isNeeded = parameter.isRequired || (alternatives.includes(parameter) && !tool.alternatives?.isOptional);
    if (value === undefined && !isNeeded) continue;
    if (value === undefined || !accepts(parameter, value)) {
      throw new UsageError(`${nameOf(parameter)} must be ${acceptedValues(parameter)}`);
    }
    resolved[parameter.name] = value;
  }
  return resolved;
}
