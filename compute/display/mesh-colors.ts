import type { StoreReader } from '../core/store.ts';
import { readColumn } from '../geometry/attribute.ts';
import type { MeshData } from '../geometry/mesh.ts';
import { vec3 } from '../geometry/vector.ts';
import { type Rgb, shownColors } from './colors.ts';
import { emptyHistogram, tally } from './histogram.ts';

/** Red, green and blue for each vertex, and a histogram of the values; neither where no attribute colours the mesh. */
export async function meshColors(
  store: StoreReader,
  mesh: MeshData,
  colorBy: string | undefined,
): Promise<{ colors?: Uint8Array; histogram?: number[] }> {
  const attribute = mesh.attributes.find(({ name }) => name === colorBy);
  if (!attribute) return {};
  const column = await readColumn(store, attribute, 0, mesh.vertexCount);
  return {
    colors: shownColors(attribute, mesh.attributes, column),
    histogram: tally(emptyHistogram(attribute), attribute, column),
  };
}

export function materialColors({ materials = [] }: MeshData): Rgb[] {
  return materials.map(({ color }) => vec3((c) => 255 * color[c]));
}
