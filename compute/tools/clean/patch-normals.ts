import { asNumbers, bytesOf, isFloat } from '../../core/scalars.ts';
import { elementBytes, NORMAL } from '../../geometry/attribute.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { sequence } from '../../geometry/records.ts';
import { gather } from '../../geometry/reorder.ts';
import { normalOf, triangleOf } from '../../geometry/topology/triangles.ts';
import { dot, normalize, type Vec3, vectorAt } from '../../geometry/vector.ts';

const CREASE_COSINE = Math.cos(Math.PI / 3);

/**
 * A patch borrows its rim's vertices, whose normals are wrong for it where the rim is a crease. From
 * `firstCorner` on, such corners get a copy of their vertex with the triangle's own normal.
 */
export function withPatchNormals(mesh: Mesh, firstCorner: number): Mesh {
  const column = mesh.columns.find(
    ({ name, type, components }) => name === NORMAL && isFloat(type) && components === 3,
  );
  if (!column) return mesh;
  const normals = asNumbers(column.type, column.bytes);
  const facingAt = (corner: number): Vec3 => normalize(normalOf(mesh, triangleOf(corner)));
  const creased = sequence(mesh.indices.length - firstCorner, firstCorner).filter(
    (corner) => dot(facingAt(corner), normalize(vectorAt(normals, mesh.indices[corner]))) < CREASE_COSINE,
  );
  if (creased.length === 0) return mesh;

  const before = mesh.positions.length / 3;
  const sources = sequence(before + creased.length);
  const indices = mesh.indices.slice();
  for (const [copy, corner] of creased.entries()) {
    sources[before + copy] = indices[corner];
    indices[corner] = before + copy;
  }
  const columns = mesh.columns.map((other) => ({ ...other, bytes: gather(other.bytes, elementBytes(other), sources) }));
  const copied = asNumbers(column.type, columns[mesh.columns.indexOf(column)].bytes);
  for (const corner of creased) copied.set(facingAt(corner), 3 * indices[corner]);
  return {
    ...mesh,
    indices,
    columns,
    positions: new Float32Array(gather(bytesOf(mesh.positions), 12, sources).buffer),
  };
}
