import type { Accessor, Primitive } from '@gltf-transform/core';
import type { Job } from '../../core/job.ts';
import { bytesOf } from '../../core/scalars.ts';
import { listed } from '../../core/wording.ts';
import { COLOR, type Column, NORMAL, UV } from '../../geometry/attribute.ts';
import { completeNormals } from '../../geometry/complete-normals.ts';
import { checkMeshSize } from '../../geometry/face-list.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { srgbOfLinear } from '../images/srgb.ts';
import { damaged } from './check-sizes.ts';
import type { PrimitiveInstance } from './placements.ts';
import { columnsOf, morphed, normalColumnsOf, sideOf, skinning } from './pose.ts';
import { floatsOf, type PrimitiveShape, primitiveShapeOf, triangleCountOf } from './primitive.ts';
import { type UvMapping, uvMappingOf } from './uv-mapping.ts';

export interface FlatScene {
  points: Float64Array;
  indices: Uint32Array;
  columns: Column[];
}

interface Part extends PrimitiveShape {
  position: Accessor | null;
  normal: Accessor | null;
  uv: Accessor | null;
  color: Accessor | null;
  mapping: UvMapping;
}

/** Joins all the placed primitives, in their order, in world coordinates. */
export async function flatten(job: Job, placements: PrimitiveInstance[]): Promise<FlatScene> {
  const triangleCount = placements.reduce((sum, { primitive }) => sum + triangleCountOf(primitive), 0);
  checkMeshSize(triangleCount, 'triangles');
  const primitives = new Set(placements.map(({ primitive }) => primitive));
  const parts = new Map([...primitives].map((primitive) => [primitive, partOf(job, primitive)]));
  const placed = placements.map(({ primitive }) => parts.get(primitive) as Part);
  const vertexCount = placed.reduce((sum, { vertices }) => sum + vertices.length, 0);
  checkMeshSize(vertexCount, 'vertices');

  const points = new Float64Array(3 * vertexCount);
  const indices = new Uint32Array(3 * triangleCount);
  const normals = placed.some(({ normal }) => normal) ? new Float32Array(3 * vertexCount) : undefined;
  const uvs = placed.some(({ uv }) => uv) ? new Float32Array(2 * vertexCount) : undefined;
  const channels = placed.reduce((most, { color }) => Math.max(most, color?.getElementSize() ?? 0), 0);
  const colors = new Uint8ClampedArray(channels * vertexCount).fill(255);
  const decoded = new Map<Accessor, Float32Array>();
  const valuesOf = (accessor: Accessor): Float32Array => {
    if (!decoded.has(accessor)) decoded.set(accessor, floatsOf(accessor));
    return decoded.get(accessor) as Float32Array;
  };

  let [vertex, corner] = [0, 0];
  for (const [index, part] of placed.entries()) {
    await job.advance('Reading', vertex / vertexCount);
    const { position, normal, uv, color, vertices } = part;
    const { primitive, matrix, weights, joints } = placements[index];
    const positions = position && morphed(primitive, 'POSITION', weights, valuesOf);
    const directions = normal && morphed(primitive, 'NORMAL', weights, valuesOf);
    const place = (run: Uint32Array, columns: Vec3[], first: number): number => {
      if (positions) transform(positions, run, columns, points.subarray(3 * first));
      if (normals && directions) transform(directions, run, normalColumnsOf(columns), normals.subarray(3 * first));
      return sideOf(columns);
    };
    let side = 0;
    if (joints) {
      const columnsAt = skinning(primitive, joints, valuesOf);
      for (let i = 0; i < vertices.length; i++)
        side += place(vertices.subarray(i, i + 1), columnsAt(vertices[i]), vertex + i);
    } else side = place(vertices, columnsOf(matrix), vertex);
    if (uvs && uv) mapUvs(valuesOf(uv), vertices, part.mapping, uvs.subarray(2 * vertex));
    if (color)
      copyColors(valuesOf(color), color.getElementSize(), vertices, colors.subarray(channels * vertex), channels);
    // A mirrored part's triangles are turned over, to keep facing outwards.
    for (let at = 0; at < part.indices.length; at += 3, corner += 3) {
      indices[corner] = vertex + part.indices[at];
      indices[corner + 1] = vertex + part.indices[at + (side < 0 ? 2 : 1)];
      indices[corner + 2] = vertex + part.indices[at + (side < 0 ? 1 : 2)];
    }
    vertex += vertices.length;
  }

  const columns: Column[] = [];
  if (channels > 0) columns.push({ name: COLOR, type: 'uint8', components: channels, bytes: bytesOf(colors) });
  if (uvs) columns.push({ name: UV, type: 'float32', components: 2, bytes: bytesOf(uvs) });
  if (normals) {
    completeNormals(normals, points, indices);
    columns.push({ name: NORMAL, type: 'float32', components: 3, bytes: bytesOf(normals) });
  }
  return { points, indices, columns };
}

function partOf(job: Job, primitive: Primitive): Part {
  const mapping = uvMappingOf(job, primitive.getMaterial());
  const unread = new Set(primitive.listSemantics().filter((semantic) => !/^(JOINTS|WEIGHTS)_/.test(semantic)));
  const take = (semantic: string, ...sizes: number[]): Accessor | null => {
    const accessor = primitive.getAttribute(semantic);
    if (accessor && !sizes.includes(accessor.getElementSize()))
      throw damaged(`${semantic} has the type ${accessor.getType()}`);
    unread.delete(semantic);
    return accessor;
  };
  const attributes = {
    position: take('POSITION', 3),
    normal: take('NORMAL', 3),
    uv: take(`TEXCOORD_${mapping.set}`, 2),
    color: take('COLOR_0', 3, 4),
  };
  // MikkTSpace gives the tangents again, for the viewport and for a file.
  unread.delete('TANGENT');
  if (unread.size > 0) job.warn(`not read from the file: ${listed([...unread], 'and')}`);
  return { ...primitiveShapeOf(primitive), ...attributes, mapping };
}

function transform(
  values: Float32Array,
  vertices: Uint32Array,
  [x, y, z, shift]: Vec3[],
  into: Float32Array | Float64Array,
): void {
  for (let i = 0; i < vertices.length; i++) {
    const at = 3 * vertices[i];
    for (let axis = 0; axis < 3; axis++) {
      into[3 * i + axis] = x[axis] * values[at] + y[axis] * values[at + 1] + z[axis] * values[at + 2] + shift[axis];
    }
  }
}

/** glTF has v = 0 at the top of the image. */
function mapUvs(values: Float32Array, vertices: Uint32Array, { rows: [u, v] }: UvMapping, into: Float32Array): void {
  for (let i = 0; i < vertices.length; i++) {
    const at = 2 * vertices[i];
    into[2 * i] = u[0] * values[at] + u[1] * values[at + 1] + u[2];
    into[2 * i + 1] = 1 - (v[0] * values[at] + v[1] * values[at + 1] + v[2]);
  }
}

function copyColors(
  values: Float32Array,
  size: number,
  vertices: Uint32Array,
  into: Uint8ClampedArray,
  channels: number,
): void {
  for (let i = 0; i < vertices.length; i++) {
    for (let c = 0; c < size; c++) {
      const value = values[size * vertices[i] + c];
      into[channels * i + c] = 255 * (c < 3 ? srgbOfLinear(value) : value);
    }
  }
}
