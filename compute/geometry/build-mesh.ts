import { InputError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { counted } from '../core/wording.ts';
import type { Column } from './attribute.ts';
import { boundsOfPoints, originFor, relativePositions } from './bounds.ts';
import { checkMeshSize } from './face-list.ts';
import { type MeshData, storeMesh } from './mesh.ts';

/** Coordinates beyond this are treated as not finite: their squares would overflow float32. */
export const MAX_COORDINATE = 1e18;

export interface RawMesh {
  /** x, y, z in absolute coordinates. Changed in place. */
  points: Float32Array | Float64Array;
  indices: Uint32Array;
  columns?: Column[];
}

/** Stores what a reader or generator made, without the triangles that have no usable position. */
export async function buildMesh(job: Job, { points, indices: all, columns = [] }: RawMesh): Promise<MeshData> {
  checkMeshSize(points.length / 3, 'vertices');
  const unusable = unusableVertices(points);
  const indices = unusable.size > 0 ? trianglesWithout(all, unusable) : all;
  if (indices.length === 0) throw new InputError('the mesh has no triangles with finite coordinates');
  if (indices.length < all.length) {
    job.warn(`dropped ${counted((all.length - indices.length) / 3, 'triangle')} with NaN or infinite coordinates`);
  }
  for (const vertex of unusable) points.copyWithin(3 * vertex, 3 * indices[0], 3 * indices[0] + 3);
  const bounds = boundsOfPoints(points, indices);
  const origin = originFor(bounds);
  return storeMesh(job.store, { origin, bounds, positions: relativePositions(points, origin), indices, columns });
}

function unusableVertices(points: Float32Array | Float64Array): Set<number> {
  const unusable = new Set<number>();
  for (let at = 0; at < points.length; at++) {
    if (!(Math.abs(points[at]) <= MAX_COORDINATE)) unusable.add(Math.floor(at / 3));
  }
  return unusable;
}

function trianglesWithout(indices: Uint32Array, vertices: Set<number>): Uint32Array {
  return indices.filter((_, at) => {
    const first = at - (at % 3);
    return !(vertices.has(indices[first]) || vertices.has(indices[first + 1]) || vertices.has(indices[first + 2]));
  });
}
