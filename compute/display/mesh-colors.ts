import type { StoreReader } from '../core/store.ts';
import { readColumn } from '../geometry/attribute.ts';
import type { MeshData } from '../geometry/mesh.ts';
import { columnColors } from './colors.ts';

/** Red, green and blue for each vertex; undefined for plain shading. */
export async function meshColors(
  store: StoreReader,
  mesh: MeshData,
  colorBy: string | undefined,
): Promise<Uint8Array | undefined> {
  const attribute = mesh.attributes.find(({ name }) => name === colorBy);
  return attribute && columnColors(attribute, await readColumn(store, attribute, 0, mesh.vertexCount));
}
