import { asNumbers } from '../../core/scalars.ts';
import { UV } from '../../geometry/attribute.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';

/**
 * 1 for each triangle whose texture is mirrored, so that the lines where a texture folds back can be kept as edges.
 * A region under `leastArea`, such as a stray sliver, counts as facing the way that most do. Undefined if none is left.
 */
export function mirroredTriangles(
  { indices, columns, positions }: Mesh,
  areas: Float32Array,
  leastArea: number,
): Uint8Array | undefined {
  const column = columns.find(({ name, components }) => name === UV && components === 2);
  if (!column) return undefined;
  const uvs = asNumbers(column.type, column.bytes);
  const windings = new Int8Array(areas.length).map((_, triangle) => {
    const a = 2 * indices[3 * triangle];
    const b = 2 * indices[3 * triangle + 1];
    const c = 2 * indices[3 * triangle + 2];
    return Math.sign((uvs[b] - uvs[a]) * (uvs[c + 1] - uvs[a + 1]) - (uvs[c] - uvs[a]) * (uvs[b + 1] - uvs[a + 1]));
  });
  const reversed = areas.reduce((sum, area, triangle) => sum + area * windings[triangle], 0) < 0 ? 1 : -1;
  if (!windings.includes(reversed)) return undefined;

  const regions = new DisjointSets(positions.length / 3);
  for (let at = 0; at < indices.length; at += 3) {
    if (windings[at / 3] !== reversed) continue;
    regions.join(indices[at], indices[at + 1]);
    regions.join(indices[at], indices[at + 2]);
  }
  const roots = regions.roots();
  const regionAreas = new Float64Array(roots.length);
  for (let triangle = 0; triangle < areas.length; triangle++)
    if (windings[triangle] === reversed) regionAreas[roots[indices[3 * triangle]]] += areas[triangle];
  const mirrored = new Uint8Array(areas.length).map(
    (_, triangle) => +(windings[triangle] === reversed && regionAreas[roots[indices[3 * triangle]]] >= leastArea),
  );
  return mirrored.includes(1) ? mirrored : undefined;
}
