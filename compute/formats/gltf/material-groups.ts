import type { Mesh } from '../../geometry/mesh.ts';

/** The triangles of one material in one piece, which glTF keeps as a primitive. */
export interface MaterialGroup {
  material: number;
  piece: number;
  /** Into the mesh's vertices. */
  vertices: Uint32Array;
  /** Into `vertices`. */
  indices: Uint32Array;
}

export function materialGroupsOf(
  { positions, indices }: Mesh,
  triangleMaterials: Uint16Array | undefined,
  pieces?: Uint32Array,
): MaterialGroup[] {
  const materialCount = (triangleMaterials?.reduce((most, material) => Math.max(most, material), 0) ?? 0) + 1;
  const keys =
    pieces?.map((piece, triangle) => piece * materialCount + (triangleMaterials?.[triangle] ?? 0)) ?? triangleMaterials;
  const renumbered = new Uint32Array(positions.length / 3);
  const owners = new Int32Array(renumbered.length).fill(-1);
  const found = new Uint32Array(renumbered.length);
  const lists = keys ? trianglesByKey(indices, keys) : [indices.slice()];
  return lists.flatMap((corners, key) => {
    let count = 0;
    for (let at = 0; at < corners.length; at++) {
      if (owners[corners[at]] !== key) found[count++] = corners[at];
      owners[corners[at]] = key;
    }
    const vertices = found.slice(0, count).sort();
    for (let at = 0; at < count; at++) renumbered[vertices[at]] = at;
    for (let at = 0; at < corners.length; at++) corners[at] = renumbered[corners[at]];
    return count > 0
      ? [{ material: key % materialCount, piece: Math.floor(key / materialCount), vertices, indices: corners }]
      : [];
  });
}

function trianglesByKey(indices: Uint32Array, keys: Uint16Array | Uint32Array): Uint32Array[] {
  const sizes: number[] = [];
  for (const key of keys) sizes[key] = (sizes[key] ?? 0) + 3;
  const lists = sizes.map((size) => new Uint32Array(size));
  const ends = sizes.map(() => 0);
  for (let at = 0; at < indices.length; at++) {
    const key = keys[(at / 3) | 0];
    lists[key][ends[key]++] = indices[at];
  }
  return lists;
}
