// A primitive's vertices as its morph weights and its skin place them (glTF 2.0, sections 3.7.2 and 3.7.3).
import type { Accessor, Primitive } from '@gltf-transform/core';
import { cross, dot, scale, type Vec3 } from '../../geometry/vector.ts';
import { damaged } from './check-sizes.ts';

type Decoder = (accessor: Accessor) => Float32Array;

/** An attribute's values, with each morph target's added at its weight. */
export function morphed(primitive: Primitive, semantic: string, weights: number[], valuesOf: Decoder): Float32Array {
  const rest = valuesOf(primitive.getAttribute(semantic) as Accessor);
  if (!weights.some(Boolean)) return rest;
  const values = rest.slice();
  for (const [index, target] of primitive.listTargets().entries()) {
    const accessor = target.getAttribute(semantic);
    if (!accessor || !weights[index]) continue;
    const offsets = valuesOf(accessor);
    if (offsets.length !== values.length) throw damaged('a morph target does not fit its mesh');
    for (let at = 0; at < values.length; at++) values[at] += weights[index] * offsets[at];
  }
  return values;
}

/** The first three rows of each of a matrix's columns. */
export function columnsOf(matrix: ArrayLike<number>): Vec3[] {
  return [0, 4, 8, 12].map((at) => [matrix[at], matrix[at + 1], matrix[at + 2]]);
}

/** -1 for a matrix that mirrors. */
export function sideOf([x, y, z]: Vec3[]): number {
  return dot(x, cross(y, z)) < 0 ? -1 : 1;
}

/** The inverse transpose, up to a positive factor. */
export function normalColumnsOf([x, y, z]: Vec3[]): Vec3[] {
  const side = sideOf([x, y, z]);
  return [...[cross(y, z), cross(z, x), cross(x, y)].map((column) => scale(column, side)), [0, 0, 0]];
}

/** Gives each vertex's matrix: the mean of its joints' matrices, by their weights. */
export function skinning(primitive: Primitive, joints: number[][], valuesOf: Decoder): (vertex: number) => Vec3[] {
  const sets: [Float32Array, Float32Array][] = [];
  for (let set = 0; primitive.getAttribute(`JOINTS_${set}`); set++) {
    const [indices, weights] = [primitive.getAttribute(`JOINTS_${set}`), primitive.getAttribute(`WEIGHTS_${set}`)];
    if (indices?.getElementSize() !== 4 || weights?.getElementSize() !== 4)
      throw damaged(`JOINTS_${set} and WEIGHTS_${set} must both have the type VEC4`);
    sets.push([valuesOf(indices), valuesOf(weights)]);
  }
  const matrix = new Float64Array(16);
  return (vertex) => {
    matrix.fill(0);
    let total = 0;
    for (const [indices, weights] of sets) {
      for (let at = 4 * vertex; at < 4 * vertex + 4; at++) {
        if (!(weights[at] > 0)) continue;
        const joint = joints[indices[at]];
        if (!joint) throw damaged(`a vertex uses joint ${indices[at]}, which its skin does not have`);
        for (let cell = 0; cell < 16; cell++) matrix[cell] += weights[at] * joint[cell];
        total += weights[at];
      }
    }
    // Rounded weights do not add up to 1, and a vertex with none follows its first joint, as viewers have it.
    if (total === 0) return columnsOf(joints[sets[0][0][4 * vertex]] ?? joints[0]);
    for (let cell = 0; cell < 16; cell++) matrix[cell] /= total;
    return columnsOf(matrix);
  };
}
