import type { Layer } from '../../../compute/geometry/layer.ts';
import type { ToolDeclaration, ToolInput } from '../../../compute/tools/declaration.ts';
import { inputKey } from '../../../compute/tools/inputs.ts';
import type { Snapshot } from '../../document/history.ts';
import { ancestryOf, resultBehind } from '../../document/lineage.ts';

export function candidatesFor({ kinds }: ToolInput, layers: Layer[]): Layer[] {
  return layers.filter(({ data }) => kinds.includes(data.kind));
}

/**
 * An input follows the selection until the user picks one. While one of the tool's own results is selected,
 * the inputs are those that made it, so that running again tries another setting and does not feed on the result.
 * A layer is never the default for two inputs: the second takes what the first was made from, or else another.
 */
export function inputLayers(
  tool: ToolDeclaration,
  { layers, selectedId }: Snapshot,
  pickedIds: Record<string, string>,
  editedId: string | undefined,
): (Layer | undefined)[] {
  const selected = layers.find(({ id }) => id === selectedId);
  const made =
    tool.output?.isEdit && editedId !== selectedId ? undefined : resultBehind(selected, layers, tool.name)?.made;
  const usedIds = made?.type === 'tool' ? made.inputs : {};
  const chosen = tool.inputs.map(({ name }) => layers.find(({ id }) => id === pickedIds[name]));
  for (const [index, input] of tool.inputs.entries()) {
    const free = candidatesFor(input, layers).filter((layer) => !chosen.includes(layer));
    const sources = chosen[0] ? ancestryOf(chosen[0], layers).map(({ id }) => id) : [];
    const preferred = [usedIds[input.name], ...sources, selectedId].flatMap((id) =>
      free.filter((layer) => layer.id === id),
    );
    if (!input.isOptional) chosen[index] ??= preferred[0] ?? free.at(-1);
  }
  return chosen;
}

/** The layers by the keys that the tool gets them under. A repeated input's further layers are those picked. */
export function keyedInputs(
  tool: ToolDeclaration,
  firsts: (Layer | undefined)[],
  layers: Layer[],
  furtherIds: Record<string, string[]>,
): Record<string, Layer> {
  return Object.fromEntries(
    tool.inputs.flatMap(({ name }, index) => {
      const further = layers.filter((layer) => furtherIds[name]?.includes(layer.id) && !firsts.includes(layer));
      return [firsts[index] ?? [], further].flat().map((layer, at) => [inputKey(name, at), layer]);
    }),
  );
}
