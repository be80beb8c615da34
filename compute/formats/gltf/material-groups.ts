import type { Mesh } from '../../geometry/mesh.ts';

/** The triangles of one material, which glTF keeps as a primitive. */
export interface MaterialGroup {
  material: number;
  /** Into the mesh's vertices. */
  vertices: Uint32Array;
  /** Into `vertices`. */
  indices: Uint32Array;
}

export function materialGroupsOf(
  { positions, indices }: Mesh,
  triangleMaterials: Uint16Array | undefined,
): MaterialGroup[] {
  const renumbered = new Uint32Array(positions.length / 3);
  const owners = new Int32Array(renumbered.length).fill(-1);
  const found = new Uint32Array(renumbered.length);
  const lists = triangleMaterials ? dealTriangles(indices, triangleMaterials) : [indices.slice()];
  return lists.flatMap((corners, material) => {
    let count = 0;
    for (let at = 0; at < corners.length; at++) {
      if (owners[corners[at]] !== material) found[count++] = corners[at];
      owners[corners[at]] = material;
    }
    const vertices = found.slice(0, count).sort();
    for (let at = 0; at < count; at++) renumbered[vertices[at]] = at;
    for (let at = 0; at < corners.length; at++) corners[at] = renumbered[corners[at]];
    return count > 0 ? [{ material, vertices, indices: corners }] : [];
  });
}

function dealTriangles(indices: Uint32Array, triangleMaterials: Uint16Array): Uint32Array[] {
  const sizes = new Uint32Array(triangleMaterials.reduce((most, material) => Math.max(most, material), 0) + 1);
  for (let triangle = 0; triangle < triangleMaterials.length; triangle++) sizes[triangleMaterials[triangle]] += 3;
  const lists = Array.from(sizes, (size) => new Uint32Array(size));
  sizes.fill(0);
  for (let at = 0; at < indices.length; at += 3) {
    const material = triangleMaterials[at / 3];
    for (let corner = at; corner < at + 3; corner++) lists[material][sizes[material]++] = indices[corner];
  }
  return lists;
}
