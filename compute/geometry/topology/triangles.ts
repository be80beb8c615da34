import type { Mesh } from '../mesh.ts';
import { length, type Vec3 } from '../vector.ts';

/** Corner `3 * t + k` of triangle `t` also names the side that runs from it to the next corner. */
export function nextCorner(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1;
}

export function previousCorner(corner: number): number {
  return corner % 3 === 0 ? corner + 2 : corner - 1;
}

export function triangleOf(corner: number): number {
  return (corner / 3) | 0;
}

/** The normal of the triangle on three vertices, as long as twice its area. */
export function normalOn(positions: Float32Array, a: number, b: number, c: number): Vec3 {
  const x = positions[3 * a];
  const y = positions[3 * a + 1];
  const z = positions[3 * a + 2];
  const ux = positions[3 * b] - x;
  const uy = positions[3 * b + 1] - y;
  const uz = positions[3 * b + 2] - z;
  const vx = positions[3 * c] - x;
  const vy = positions[3 * c + 1] - y;
  const vz = positions[3 * c + 2] - z;
  return [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
}

export function normalOf({ positions, indices }: Mesh, triangle: number): Vec3 {
  return normalOn(positions, indices[3 * triangle], indices[3 * triangle + 1], indices[3 * triangle + 2]);
}

export function areaOf(mesh: Mesh, triangle: number): number {
  return length(normalOf(mesh, triangle)) / 2;
}

/** The mesh without the triangles whose flag is set; the same object if there are none. */
export function withoutTriangles(mesh: Mesh, isDropped: Uint8Array): Mesh {
  if (!isDropped.includes(1)) return mesh;
  const { indices, triangleMaterials } = mesh;
  return {
    ...mesh,
    indices: closedUp(indices.slice(), 3, isDropped),
    triangleMaterials: triangleMaterials && closedUp(triangleMaterials.slice(), 1, isDropped),
  };
}

/** Moves the records that are not dropped, of `size` values each, to the array's start, and returns them. */
export function closedUp<Values extends Uint32Array | Uint16Array>(
  values: Values,
  size: number,
  isDropped: Uint8Array,
): Values {
  let kept = 0;
  for (let first = 0, end = 0; first < isDropped.length; first = end + 1) {
    for (end = first; end < isDropped.length && isDropped[end] === 0; ) end++;
    if (end > first) values.copyWithin(size * kept, size * first, size * end);
    kept += end - first;
  }
  return values.subarray(0, size * kept) as Values;
}

/** The triangles with a corner whose flag is set. */
export function trianglesAt(indices: Uint32Array, flags: Uint8Array): number[] {
  const triangles: number[] = [];
  for (let at = 0; at < indices.length; at += 3)
    if (flags[indices[at]] | flags[indices[at + 1]] | flags[indices[at + 2]]) triangles.push(at / 3);
  return triangles;
}
