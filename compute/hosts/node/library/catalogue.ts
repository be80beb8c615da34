import { extensionsOf, FORMATS } from '../../../formats/registry.ts';
import type { Parameter } from '../../../tools/declaration.ts';
import { acceptedValues, isText } from '../../../tools/parameters.ts';
import { TOOLS } from '../../../tools/registry.ts';
import type { FormatInfo, Kind, ParameterInfo, ToolInfo } from './api.d.ts';

function typeOf(parameter: Parameter): ParameterInfo['type'] {
  if (parameter.type === 'switch') return 'boolean';
  if (parameter.type === 'numbers') return 'number[]';
  return parameter.type === 'choice' || isText(parameter) ? 'string' : 'number';
}

function describeParameter(parameter: Parameter): ParameterInfo {
  return {
    name: parameter.name,
    help: parameter.help,
    type: typeOf(parameter),
    accepts: acceptedValues(parameter).replace(' with commas between them', ''),
    ...(parameter.type === 'choice' && { choices: Object.keys(parameter.choices) }),
    ...(parameter.default !== undefined && { default: structuredClone(parameter.default) }),
    isRequired: parameter.isRequired ?? false,
  };
}

export const tools: readonly ToolInfo[] = TOOLS.map(({ name, summary, inputs, parameters, output }) => ({
  name,
  summary,
  inputs: inputs.map(({ name, help, kinds, isOptional = false, isRepeated = false }) => ({
    name,
    help,
    kinds: [...kinds],
    isOptional,
    isRepeated,
  })),
  parameters: parameters.map(describeParameter),
  output: output?.kindFor ? 'varies' : (output?.kind ?? 'input'),
}));

export const formats: readonly FormatInfo[] = FORMATS.map((format) => ({
  name: format.name,
  extensions: extensionsOf(format),
  isRead: Boolean(format.reader ?? format.readFolder),
  writes: Object.keys(format.writers) as Kind[],
}));
