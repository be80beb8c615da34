import { areaVector } from './distance/closest-point.ts';

/** Normals this close to unit length are left bit for bit as they are. */
const LENGTH_TOLERANCE = 1e-4;

/** Makes every normal a unit vector, in place. One that is zero or not finite is taken from its triangles. */
export function completeNormals(normals: Float32Array, points: ArrayLike<number>, indices: Uint32Array): void {
  const isMissing = new Uint8Array(normals.length / 3);
  for (let vertex = 0; vertex < isMissing.length; vertex++) if (!rescale(normals, 3 * vertex)) isMissing[vertex] = 1;
  if (!isMissing.includes(1)) return;

  const sums = new Float64Array(normals.length);
  const normal = new Float64Array(3);
  for (let at = 0; at < indices.length; at += 3) {
    if (!(isMissing[indices[at]] | isMissing[indices[at + 1]] | isMissing[indices[at + 2]])) continue;
    areaVector({ positions: points, indices }, at / 3, normal);
    for (let corner = at; corner < at + 3; corner++) {
      for (let axis = 0; axis < 3; axis++) sums[3 * indices[corner] + axis] += normal[axis];
    }
  }
  for (let at = 0; at < normals.length; at += 3) {
    if (!isMissing[at / 3]) continue;
    normals.set(rescale(sums, at) ? sums.subarray(at, at + 3) : [0, 0, 1], at);
  }
}

/** False where the vector has no direction. */
function rescale(vectors: Float32Array | Float64Array, at: number): boolean {
  const size = Math.sqrt(vectors[at] ** 2 + vectors[at + 1] ** 2 + vectors[at + 2] ** 2);
  if (!(size > 0 && size < Infinity)) return false;
  if (Math.abs(size - 1) > LENGTH_TOLERANCE) for (let c = at; c < at + 3; c++) vectors[c] /= size;
  return true;
}
