import type { Layer } from '../../../compute/geometry/layer.ts';
import type { LayerRecord } from '../../../compute/geometry/layer-record.ts';
import type { ToolDeclaration, ToolInput } from '../../../compute/tools/declaration.ts';
import { inputKey } from '../../../compute/tools/inputs.ts';
import { recordsOf, type Snapshot } from '../../document/history.ts';
import { ancestryOf, resultBehind } from '../../document/lineage.ts';

export function candidatesFor({ kinds }: ToolInput, layers: Layer[]): Layer[] {
  return layers.filter(({ data }) => kinds.includes(data.kind));
}

/**
 * An input follows the selection until the user picks one. While one of the tool's own results is selected, the
 * further inputs are those that made it, and so is the first if the tool should not go on from that result.
 * A layer is never the default for two inputs: the second takes what the first was made from, or else another.
 */
export function inputLayers(
  tool: ToolDeclaration,
  snapshot: Snapshot,
  pickedIds: Record<string, string>,
  goesBack: (result: Layer) => boolean,
): (Layer | undefined)[] {
  const { layers, selectedId } = snapshot;
  const selected = layers.find(({ id }) => id === selectedId);
  const result = resultBehind(selected, layers, tool.name);
  const usedIds = result?.made.type === 'tool' ? result.made.inputs : {};
  // A slice or a skeleton only describes its input.
  const goesOn = !tool.output?.keepsInputsVisible && !(result && goesBack(result));
  const chosen = tool.inputs.map(({ name }) => layers.find(({ id }) => id === pickedIds[name]));
  for (const [index, input] of tool.inputs.entries()) {
    const free = candidatesFor(input, layers).filter((layer) => !chosen.includes(layer));
    const sources = chosen[0] ? ancestryOf(chosen[0], recordsOf(snapshot)).map(({ id }) => id) : [];
    const preferred = [index === 0 && goesOn && selectedId, usedIds[input.name], ...sources, selectedId].flatMap((id) =>
      free.filter((layer) => layer.id === id),
    );
    if (!input.isOptional) chosen[index] ??= preferred[0] ?? free.at(-1);
  }
  return chosen;
}

/** Layers that were selected together fill the inputs that take them, in the order of choosing. */
export function inputsFromGroup(
  tool: ToolDeclaration,
  group: Layer[],
): { ids: Record<string, string>; furtherIds: Record<string, string[]> } {
  const ids: Record<string, string> = {};
  const furtherIds: Record<string, string[]> = {};
  if (group.length > 1 && (tool.inputs.length > 1 || tool.inputs[0].isRepeated))
    for (const input of tool.inputs) {
      const [first, ...further] = candidatesFor(input, group).filter(({ id }) => !Object.values(ids).includes(id));
      if (first) ids[input.name] = first.id;
      if (first && input.isRepeated) furtherIds[input.name] = further.map(({ id }) => id);
    }
  return { ids, furtherIds };
}

/** The layers that a step was given and that are not deleted, by the keys that the tool gets them under. */
export function inputsOfStep({ made }: LayerRecord, layers: Layer[]): Record<string, Layer> {
  return Object.fromEntries(
    Object.entries(made.type === 'tool' ? made.inputs : {}).flatMap(([key, id]) =>
      layers.filter((layer) => layer.id === id).map((layer) => [key, layer]),
    ),
  );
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
