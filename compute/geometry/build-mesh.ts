import { InputError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { counted } from '../core/wording.ts';
import type { Column } from './attribute.ts';
import { boundsOfPoints, originFor, relativePositions } from './bounds.ts';
import { checkMeshSize } from './face-list.ts';
import type { Material } from './material.ts';
import { type MeshData, storeMesh } from './mesh.ts';

/** Coordinates beyond this are treated as not finite: their squares would overflow float32. */
export const MAX_COORDINATE = 1e18;

export interface RawMesh {
  /** x, y, z in absolute coordinates. Changed in place. */
  points: Float32Array | Float64Array;
  indices: Uint32Array;
  columns?: Column[];
  materials?: Material[];
  triangleMaterials?: Uint16Array;
}

/** Stores what a reader or generator made, without the triangles that have no usable position. */
export async function buildMesh(job: Job, raw: RawMesh): Promise<MeshData> {
  const { points, columns = [], materials = [] } = raw;
  const all = raw.indices;
  checkMeshSize(points.length / 3, 'vertices');
  const unusable = unusableVertices(points);
  const { indices, triangleMaterials } = unusable.size > 0 ? trianglesWithout(raw, unusable) : raw;
  if (indices.length === 0) throw new InputError('the mesh has no triangles with finite coordinates');
  if (indices.length < all.length) {
    job.warn(`dropped ${counted((all.length - indices.length) / 3, 'triangle')} with NaN or infinite coordinates`);
  }
  for (const vertex of unusable) points.copyWithin(3 * vertex, 3 * indices[0], 3 * indices[0] + 3);
  const bounds = boundsOfPoints(points, indices);
  const origin = originFor(bounds);
  return storeMesh(job.store, {
    origin,
    bounds,
    positions: relativePositions(points, origin),
    indices,
    columns,
    ...(materials.length > 0 && { materials }),
    ...(materials.length > 1 && { triangleMaterials }),
  });
}

function unusableVertices(points: Float32Array | Float64Array): Set<number> {
  const unusable = new Set<number>();
  for (let at = 0; at < points.length; at++) {
    if (!(Math.abs(points[at]) <= MAX_COORDINATE)) unusable.add(Math.floor(at / 3));
  }
  return unusable;
}

function trianglesWithout(mesh: RawMesh, vertices: Set<number>): RawMesh {
  const { indices, triangleMaterials } = mesh;
  const isKept = (triangle: number): boolean =>
    !(
      vertices.has(indices[3 * triangle]) ||
      vertices.has(indices[3 * triangle + 1]) ||
      vertices.has(indices[3 * triangle + 2])
    );
  return {
    ...mesh,
    indices: indices.filter((_, at) => isKept(Math.floor(at / 3))),
    triangleMaterials: triangleMaterials?.filter((_, triangle) => isKept(triangle)),
  };
}
