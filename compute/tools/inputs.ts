import { InputError } from '../core/errors.ts';
import { KINDS } from '../geometry/kinds.ts';
import { kindsInWords, type LayerData } from '../geometry/layer.ts';
import type { ToolDeclaration, ToolInput } from './declaration.ts';

/** The key of one of an input's layers: its name, then "name#2" and so on for a repeated input. */
export function inputKey(name: string, index: number): string {
  return index === 0 ? name : `${name}#${index + 1}`;
}

export function repeatedInputs<T>(inputs: Record<string, T>, name: string): T[] {
  const found: T[] = [];
  while (inputKey(name, found.length) in inputs) found.push(inputs[inputKey(name, found.length)]);
  return found;
}

export function checkInput(tool: ToolDeclaration, input: ToolInput, data: LayerData | undefined): void {
  if (data ? input.kinds.includes(data.kind) : input.isOptional) return;
  throw new InputError(
    `${tool.name} needs ${kindsInWords(input.kinds)}${data ? `, but this is ${KINDS[data.kind].name}` : ''}`,
  );
}
