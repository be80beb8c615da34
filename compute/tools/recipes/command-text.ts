import { extensionOf, safeStemOf } from '../../formats/io/paths.ts';
import { extensionsOf, FORMATS, formatsThatWrite } from '../../formats/registry.ts';
import type { Layer, LayerKind, ParameterValues } from '../../geometry/layer.ts';
import type { ToolDeclaration } from '../declaration.ts';
import { repeatedInputs } from '../inputs.ts';
import { flagOf } from '../parameters.ts';

export type Shell = 'posix' | 'powershell';

/** The command that does what a form would. A layer that is not a file is named as its export would be. */
export function commandText(
  tool: ToolDeclaration,
  inputs: Record<string, Layer>,
  values: ParameterValues,
  shell: Shell,
): string {
  const [source] = Object.values(inputs);
  const fileFor = (name: string, kind: LayerKind): string =>
    kind === 'cameras'
      ? 'images.txt'
      : `${safeStemOf(`${name}.x`)}.${formatsThatWrite(kind, source.space !== undefined)[0].extension}`;
  const pathOf = ({ made, name, data }: Layer): string =>
    made.type === 'file' && !made.tiles ? made.path : fileFor(name, data.kind);
  const words = ['meshwright', tool.name];
  for (const [index, input] of tool.inputs.entries()) {
    const paths = repeatedInputs(inputs, input.name).map(pathOf);
    words.push(...(index === 0 || input.isArgument ? paths : paths.flatMap((path) => [flagOf(input), path])));
  }
  const { output } = tool;
  if (output)
    words.push(
      '-o',
      fileFor(`${source.name} ${output.suffix}`, output.kindFor?.(values) ?? output.kind ?? source.data.kind),
    );
  for (const parameter of tool.parameters) {
    const value = values[parameter.name];
    const isDefault =
      String(value) === String(parameter.default ?? false) && !tool.alternatives?.names.includes(parameter.name);
    if (value === undefined || isDefault) continue;
    if (parameter.type === 'switch') words.push(value ? flagOf(parameter) : flagOf(parameter).replace('--', '--no-'));
    else words.push(flagOf(parameter), String(value));
  }
  if (source.made.type === 'file' && source.made.series !== undefined && !source.made.tiles)
    words.push('--series', source.made.series);
  const format = FORMATS.find((other) => extensionsOf(other).includes(extensionOf(pathOf(source))));
  if (source.up !== (source.data.kind === 'cloud' ? 'z' : format?.up)) words.push('--up', source.up);
  return words.map((word) => quoteWord(word, shell)).join(' ');
}

/** Inside single quotes neither shell expands anything. PowerShell also ends them at a curly quote, and splits at commas. */
export function quoteWord(word: string, shell: Shell): string {
  if ((shell === 'posix' ? /^[\w./,+-]+$/ : /^(?!-\d)[\w./-]+$/).test(word)) return word;
  return `'${shell === 'posix' ? word.replaceAll("'", "'\\''") : word.replace(/['‘’‚‛]/g, '$&$&')}'`;
}
