import wasmUrl from 'mikktspace/dist/module/mikktspace_module_bg.wasm?url&inline';
import { compileWasm } from '../parallel/wasm.ts';
import { boundsOfPoints, transformed, workingScale } from './bounds.ts';
import type { Surface } from './distance/closest-point.ts';
import { sequence } from './records.ts';
import { cross, length, normalize, vectorAt } from './vector.ts';

/** More would not fit in WebAssembly's memory. */
export const MAX_TANGENT_TRIANGLES = 4_000_000;

/** What the package's script calls, which cannot itself be given a compiled module. */
interface Mikktspace {
  memory: WebAssembly.Memory;
  __wbindgen_malloc(bytes: number): number;
  generateTangents(result: number, ...startsAndLengths: number[]): void;
}

/**
 * MikkTSpace's tangent at each corner, from unit normals and texture coordinates with v upwards: x, y, z along u, and
 * the sign that turns normal x tangent to point along v.
 */
export async function cornerTangents(
  { positions, indices }: Surface,
  normals: Float32Array,
  uvs: Float32Array,
): Promise<Float32Array> {
  const fail = (): never => {
    throw new Error('MikkTSpace could not find the tangents');
  };
  const imports = { './mikktspace_module_bg.js': { __wbindgen_string_new: fail, __wbindgen_rethrow: fail } };
  const instance = await WebAssembly.instantiate(await compileWasm(wasmUrl), imports);
  const { memory, __wbindgen_malloc: allocate, generateTangents } = instance.exports as unknown as Mikktspace;
  const byCorner = (values: Float32Array, components: number): number[] => {
    const start = allocate(4 * components * indices.length);
    const into = new Float32Array(memory.buffer, start, components * indices.length);
    for (let corner = 0; corner < indices.length; corner++)
      for (let c = 0; c < components; c++) into[components * corner + c] = values[components * indices[corner] + c];
    return [start, into.length];
  };
  const scaled = transformed(positions, workingScale(boundsOfPoints(positions, indices)));
  const result = allocate(16);
  generateTangents(result, ...byCorner(scaled, 3), ...byCorner(normals, 3), ...byCorner(uvs, 2));
  const [start, count] = new Uint32Array(memory.buffer, result, 2);
  const tangents = new Float32Array(memory.buffer, start, count).slice();

  // A triangle with no area in the image has no tangent, and is given one that may be zero or along its normal.
  for (let corner = 0; corner < indices.length; corner++) {
    const [normal, tangent] = [vectorAt(normals, indices[corner]), vectorAt(tangents.subarray(4 * corner), 0)];
    if (Math.abs(length(cross(normal, tangent)) - 1) < 1e-4) continue;
    tangents.set(normalize(cross(normal, Math.abs(normal[0]) < 0.6 ? [1, 0, 0] : [0, 1, 0])), 4 * corner);
  }
  return tangents;
}

/** Tangents for vertices. Each vertex keeps its index, and has a copy appended for each further tangent of its corners. */
export function vertexTangents(
  corners: Float32Array,
  indices: Uint32Array,
  vertexCount: number,
): { tangents: Float32Array; indices: Uint32Array; sources: Uint32Array } {
  const sources = Array.from(sequence(vertexCount));
  const firstCorners = sources.map(() => -1);
  const copies = new Map<string, number>();
  const tangentOf = (corner: number): Float32Array => corners.subarray(4 * corner, 4 * corner + 4);
  const split = indices.map((vertex, corner) => {
    if (firstCorners[vertex] < 0) firstCorners[vertex] = corner;
    if (tangentOf(corner).every((value, c) => value === corners[4 * firstCorners[vertex] + c])) return vertex;
    const key = `${vertex} ${tangentOf(corner)}`;
    const copy = copies.get(key) ?? sources.push(vertex) - 1;
    copies.set(key, copy);
    firstCorners[copy] = corner;
    return copy;
  });
  const tangents = new Float32Array(4 * sources.length);
  for (const [vertex, corner] of firstCorners.entries()) if (corner >= 0) tangents.set(tangentOf(corner), 4 * vertex);
  return { tangents, indices: split, sources: Uint32Array.from(sources) };
}
