import type { Layer } from '../../compute/geometry/layer.ts';
import { recordsOf, type Snapshot } from './history.ts';
import { walkAncestry } from './lineage.ts';

export interface TreeRow {
  layer: Layer;
  /** The nearest layer that it was made from. */
  parent: Layer | undefined;
  depth: number;
}

/** The layers from top to bottom, each followed by those that were made from it. */
export function treeOf(snapshot: Snapshot): TreeRow[] {
  const { layers } = snapshot;
  const records = recordsOf(snapshot);
  const places = new Map(layers.map(({ id }, index) => [id, index]));
  // Only an earlier layer is a parent, since a project file could name two layers as each other's input.
  const parentOf = (layer: Layer, index: number): Layer | undefined => {
    for (const { id } of walkAncestry(layer, records)) {
      const place = places.get(id) ?? index;
      if (place < index) return layers[place];
    }
    return undefined;
  };
  const parents = layers.map(parentOf);
  const rowsUnder = (parent: Layer | undefined, depth: number): TreeRow[] =>
    layers.flatMap((layer, index) =>
      parents[index] === parent ? [{ layer, parent, depth }, ...rowsUnder(layer, depth + 1)] : [],
    );
  return rowsUnder(undefined, 0);
}

/** The start of a row's name that only repeats its parent's. */
export function repeatedName({ layer, parent }: TreeRow): string {
  return parent && layer.name.startsWith(`${parent.name} `) ? `${parent.name} ` : '';
}
