import type { ReportUnits } from '../../compute/display/fact-text.ts';
import type { Layer, Provenance } from '../../compute/geometry/layer.ts';
import { inputIdsOf, type LayerRecord, withAncestors } from '../../compute/geometry/layer-record.ts';
import type { ToolDeclaration } from '../../compute/tools/declaration.ts';
import { TOOLS } from '../../compute/tools/registry.ts';
import { figuresOf } from '../../compute/tools/report-section.ts';
import type { Snapshot } from './history.ts';

/** Undefined for a file or a sample, and for a tool that this release does not have. */
export function toolOf(made: Provenance): ToolDeclaration | undefined {
  return TOOLS.find(({ name }) => made.type === 'tool' && name === made.tool);
}

/** The layers that a tool made this one from, in the order of its inputs. One that is not among `layers` is undefined. */
function inputsOf<T extends LayerRecord>(layer: T, layers: T[]): (T | undefined)[] {
  return inputIdsOf(layer).map((id) => layers.find((other) => other.id === id));
}

export function sourceMeshOf(layer: Layer, layers: Layer[]): Layer | undefined {
  return inputsOf(layer, layers).find((input) => input?.data.kind === 'mesh');
}

/** What a layer is best compared with: a mesh among its inputs, or else the first. */
export function sourceOf(layer: Layer, layers: Layer[]): Layer | undefined {
  return sourceMeshOf(layer, layers) ?? inputsOf(layer, layers)[0];
}

/** The layer, its first input, that one's first input, and so on. */
export function* walkAncestry<T extends LayerRecord>(layer: T, layers: T[]): Generator<T> {
  const met = new Set<T>();
  // A project file could name a layer as its own input.
  for (let next: T | undefined = layer; next && !met.has(next); next = inputsOf(next, layers)[0]) {
    met.add(next);
    yield next;
  }
}

export function ancestryOf<T extends LayerRecord>(layer: T, layers: T[]): T[] {
  return [...walkAncestry(layer, layers)];
}

/** The tool's result that `layer` is, or that it only adds measurements to, as a heat map does. */
export function resultBehind(layer: Layer | undefined, layers: Layer[], tool: string): Layer | undefined {
  for (const ancestor of layer ? ancestryOf(layer, layers) : []) {
    const { made } = ancestor;
    if (made.type !== 'tool') break;
    if (made.tool === tool) return ancestor;
    const output = toolOf(made)?.output;
    if (output?.kind || !output?.colorBy) break;
  }
  return undefined;
}

/** Every layer that was made from this one, however indirectly. */
export function dependentsOf({ id }: LayerRecord, snapshot: Snapshot): Layer[] {
  const found = new Set([id]);
  for (const record of withAncestors(snapshot.layers, snapshot.deleted))
    if (inputIdsOf(record).some((input) => found.has(input))) found.add(record.id);
  return snapshot.layers.filter((layer) => layer.id !== id && found.has(layer.id));
}

/** The units of the figures, and of the lengths among the parameters, in the record of the step that made a layer. */
export function reportUnitsOf(layer: Layer): ReportUnits {
  const { made } = layer;
  const tool = toolOf(made);
  return { figures: tool && figuresOf(tool), frame: layer };
}
