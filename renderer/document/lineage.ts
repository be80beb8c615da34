import type { Layer } from '../../compute/geometry/layer.ts';
import { TOOLS } from '../../compute/tools/registry.ts';

/** The layers that a tool made this one from, in the order of its inputs. A deleted one is undefined. */
function inputsOf({ made }: Layer, layers: Layer[]): (Layer | undefined)[] {
  return made.type === 'tool' ? Object.values(made.inputs).map((id) => layers.find((layer) => layer.id === id)) : [];
}

export function sourceMeshOf(layer: Layer, layers: Layer[]): Layer | undefined {
  return inputsOf(layer, layers).find((input) => input?.data.kind === 'mesh');
}

/** What a layer is best compared with: a mesh among its inputs, or else the first. */
export function sourceOf(layer: Layer, layers: Layer[]): Layer | undefined {
  return sourceMeshOf(layer, layers) ?? inputsOf(layer, layers)[0];
}

/** The layer, its first input, that one's first input, and so on. */
export function ancestryOf(layer: Layer, layers: Layer[]): Layer[] {
  const line: Layer[] = [];
  // A project file could name a layer as its own input.
  for (let next: Layer | undefined = layer; next && !line.includes(next); next = inputsOf(next, layers)[0])
    line.push(next);
  return line;
}

/** The tool's result that `layer` is, or that it only adds measurements to, as a heat map does. */
export function resultBehind(layer: Layer | undefined, layers: Layer[], tool: string): Layer | undefined {
  for (const ancestor of layer ? ancestryOf(layer, layers) : []) {
    const { made } = ancestor;
    if (made.type !== 'tool') break;
    if (made.tool === tool) return ancestor;
    const output = TOOLS.find(({ name }) => name === made.tool)?.output;
    if (output?.kind || !output?.colorBy) break;
  }
  return undefined;
}

/** Every layer that was made from this one, however indirectly. */
export function dependentsOf(layer: Layer, layers: Layer[]): Layer[] {
  const found = [layer];
  for (const other of layers)
    if (other !== layer && inputsOf(other, layers).some((input) => input && found.includes(input))) found.push(other);
  return found.slice(1);
}
