import { type Accessor, MathUtils, Primitive } from '@gltf-transform/core';
import { counted, grouped } from '../../core/wording.ts';
import { sequence } from '../../geometry/records.ts';
import { damaged } from './check-sizes.ts';

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;

/** A primitive's triangles over just the vertices that they use, since primitives may share one large accessor. */
export interface PrimitiveShape {
  /** Into the accessors, in ascending order. */
  vertices: Uint32Array;
  /** Into `vertices`. */
  indices: Uint32Array;
}

export function isSurface(primitive: Primitive): boolean {
  return [TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN].includes(primitive.getMode());
}

export function vertexCountOf(primitive: Primitive): number {
  return primitive.getAttribute('POSITION')?.getCount() ?? 0;
}

export function triangleCountOf(primitive: Primitive): number {
  const corners = primitive.getIndices()?.getCount() ?? vertexCountOf(primitive);
  if (!isSurface(primitive)) return 0;
  return primitive.getMode() === TRIANGLES ? Math.floor(corners / 3) : Math.max(0, corners - 2);
}

export function primitiveShapeOf(primitive: Primitive): PrimitiveShape {
  const vertexCount = vertexCountOf(primitive);
  if (primitive.listAttributes().some((accessor) => accessor.getCount() < vertexCount)) {
    throw damaged('an attribute has fewer values than there are vertices');
  }
  if (!isSurface(primitive)) return { vertices: sequence(vertexCount), indices: new Uint32Array(0) };
  const indices = trianglesOf(primitive);
  let [least, greatest] = [Infinity, 0];
  for (let at = 0; at < indices.length; at++) {
    least = Math.min(least, indices[at]);
    greatest = Math.max(greatest, indices[at]);
  }
  if (greatest >= vertexCount) {
    throw damaged(
      `a triangle uses vertex ${grouped(greatest)}, but its mesh has ${counted(vertexCount, 'vertex', 'vertices')}`,
    );
  }
  const renumbered = new Uint32Array(Math.max(0, greatest - least + 1));
  for (let at = 0; at < indices.length; at++) renumbered[indices[at] - least] = 1;
  const vertices = new Uint32Array(renumbered.length);
  let count = 0;
  for (let at = 0; at < renumbered.length; at++) {
    if (renumbered[at] === 0) continue;
    vertices[count] = least + at;
    renumbered[at] = count++;
  }
  for (let at = 0; at < indices.length; at++) indices[at] = renumbered[indices[at] - least];
  return { vertices: vertices.subarray(0, count), indices };
}

function trianglesOf(primitive: Primitive): Uint32Array {
  const corners = primitive.getIndices()?.getArray() ?? sequence(vertexCountOf(primitive));
  const indices = new Uint32Array(3 * triangleCountOf(primitive));
  const mode = primitive.getMode();
  if (mode === TRIANGLES) indices.set(corners.subarray(0, indices.length));
  for (let i = 0; mode !== TRIANGLES && i < indices.length / 3; i++) {
    const odd = mode === TRIANGLE_STRIP ? i % 2 : 0;
    indices[3 * i] = corners[mode === TRIANGLE_FAN ? 0 : i];
    indices[3 * i + 1] = corners[i + 1 + odd];
    indices[3 * i + 2] = corners[i + 2 - odd];
  }
  return indices;
}

/** What an accessor's values stand for, as one type of array so that the loops over them stay fast. */
export function floatsOf(accessor: Accessor): Float32Array {
  const stored = accessor.getArray() ?? [];
  if (stored instanceof Float32Array) return stored;
  const values = new Float32Array(stored);
  if (!accessor.getNormalized()) return values;
  const step = MathUtils.decodeNormalizedInt(1, accessor.getComponentType());
  for (let at = 0; at < values.length; at++) values[at] = Math.max(-1, values[at] * step);
  return values;
}
