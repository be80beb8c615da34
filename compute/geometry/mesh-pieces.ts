import { bytesOf } from '../core/scalars.ts';
import type { Store } from '../core/store.ts';
import { elementBytes } from './attribute.ts';
import { boundsOfPoints } from './bounds.ts';
import { withCoordinates } from './build-mesh.ts';
import { loadCoordinates, type Mesh, type MeshData, storeMesh } from './mesh.ts';
import { gather, gatherWords } from './reorder.ts';
import { add } from './vector.ts';

/** Gives the function that stores some of a mesh's triangles, with only their vertices and materials. */
export async function pieceStorer(
  store: Store,
  data: MeshData,
  mesh: Mesh,
): Promise<(triangles: Uint32Array) => Promise<MeshData>> {
  const exact = data.coordinates && (await loadCoordinates(store, data));
  const places = new Uint32Array(data.vertexCount);
  return async (triangles) => {
    const corners = new Uint32Array(gather(bytesOf(mesh.indices), 12, triangles).buffer);
    for (let at = 0; at < corners.length; at++) places[corners[at]] = 0;
    const used = corners.filter((vertex) => places[vertex]++ === 0).sort();
    for (let at = 0; at < used.length; at++) places[used[at]] = at;
    const positions = new Float32Array(gather(bytesOf(mesh.positions), 12, used).buffer);
    const { min, max } = boundsOfPoints(positions);
    const { origin } = mesh;
    const piece = await storeMesh(store, {
      ...mesh,
      bounds: { min: add(min, origin), max: add(max, origin) },
      positions,
      indices: gatherWords(places, corners),
      columns: mesh.columns.map((column) => ({ ...column, bytes: gather(column.bytes, elementBytes(column), used) })),
      ...materialsOf(mesh, triangles),
    });
    return exact ? withCoordinates(store, piece, new Float64Array(gather(bytesOf(exact), 24, used).buffer)) : piece;
  };
}

function materialsOf({ materials, triangleMaterials }: Mesh, triangles: Uint32Array): Partial<Mesh> {
  if (!materials || !triangleMaterials) return {};
  const own = new Uint16Array(gather(bytesOf(triangleMaterials), 2, triangles).buffer);
  const used = Uint16Array.from(new Set(own)).sort();
  const places = new Map(Array.from(used, (material, place) => [material, place]));
  return {
    materials: Array.from(used, (material) => materials[material]),
    triangleMaterials: used.length > 1 ? own.map((material) => places.get(material) ?? 0) : undefined,
  };
}
