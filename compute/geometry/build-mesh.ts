import { InputError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { getBlob, putBlob, type Store } from '../core/store.ts';
import { counted } from '../core/wording.ts';
import type { Column } from './attribute.ts';
import { boundsOfPoints, originFor, relativePositions } from './bounds.ts';
import { checkMeshSize } from './face-list.ts';
import { type ExactShape, originOfWideMesh } from './far-pieces.ts';
import type { Material } from './material.ts';
import { type Mesh, type MeshData, storeMesh } from './mesh.ts';
import { listedParts, type NamedPart } from './named-parts.ts';

/** Coordinates beyond this are treated as not finite: their squares would overflow float32. */
export const MAX_COORDINATE = 1e18;

export interface RawMesh {
  /** x, y, z in absolute coordinates. Changed in place. */
  points: Float32Array | Float64Array;
  indices: Uint32Array;
  columns?: Column[];
  materials?: Material[];
  triangleMaterials?: Uint16Array;
  parts?: NamedPart[];
}

/** Stores what a reader or generator made, without the triangles that have no usable position. */
export async function buildMesh(job: Job, raw: RawMesh): Promise<MeshData> {
  const { points, columns = [], materials = [] } = raw;
  const all = raw.indices;
  checkMeshSize(points.length / 3, 'vertices');
  const unusable = unusableVertices(points);
  const { indices, triangleMaterials } = unusable ? trianglesWithout(raw, unusable) : raw;
  if (indices.length === 0) throw new InputError('the mesh has no triangles with finite coordinates');
  if (indices.length < all.length) {
    job.warn(`dropped ${counted((all.length - indices.length) / 3, 'triangle')} with NaN or infinite coordinates`);
  }
  for (let vertex = 0; unusable && vertex < unusable.length; vertex++)
    if (unusable[vertex]) points.copyWithin(3 * vertex, 3 * indices[0], 3 * indices[0] + 3);
  const { isWide, ...placed } = placement({ points, indices });
  const stored = await storeMesh(job.store, {
    ...placed,
    indices,
    columns,
    ...(materials.length > 0 && { materials }),
    ...(materials.length > 1 && { triangleMaterials }),
  });
  const data = { ...stored, ...listedParts(raw.parts, stored.triangleCount) };
  return isWide ? { ...data, coordinates: await putBlob(job.store, points) } : data;
}

/** The same triangles with their vertices at other absolute x, y, z. */
export async function withCoordinates(store: Store, mesh: MeshData, points: ExactShape['points']): Promise<MeshData> {
  const { coordinates: _, ...rest } = mesh;
  const { isWide, positions, ...placed } = placement({
    points,
    indices: await getBlob(store, mesh.indices, Uint32Array),
  });
  return {
    ...rest,
    ...placed,
    positions: await putBlob(store, positions),
    ...(isWide && { coordinates: await putBlob(store, points) }),
  };
}

function placement(shape: ExactShape): Pick<Mesh, 'origin' | 'bounds' | 'positions'> & { isWide: boolean } {
  const { points, indices } = shape;
  const bounds = boundsOfPoints(points, usesEveryVertex(indices, points.length / 3) ? undefined : indices);
  // Float32 input loses nothing about the usual origin, however wide it is.
  const wideOrigin = points instanceof Float64Array ? originOfWideMesh(shape, bounds) : undefined;
  const origin = wideOrigin ?? originFor(bounds);
  const isKept = points instanceof Float32Array && origin.every((value) => value === 0);
  return {
    origin,
    bounds,
    positions: isKept ? points : relativePositions(points, origin),
    isWide: wideOrigin !== undefined,
  };
}

/** A flag for each vertex; undefined if all are usable. */
function unusableVertices(points: Float32Array | Float64Array): Uint8Array | undefined {
  let unusable: Uint8Array | undefined;
  for (let at = 0; at < points.length; at++) {
    if (Math.abs(points[at]) <= MAX_COORDINATE) continue;
    unusable ??= new Uint8Array(points.length / 3);
    unusable[Math.floor(at / 3)] = 1;
  }
  return unusable;
}

/** A vertex is named about six times, so bounds are quicker to take over the vertices than over the indices. */
function usesEveryVertex(indices: Uint32Array, vertexCount: number): boolean {
  const isUsed = new Uint8Array(vertexCount);
  for (let at = 0; at < indices.length; at++) isUsed[indices[at]] = 1;
  return !isUsed.includes(0);
}

function trianglesWithout(mesh: RawMesh, vertices: Uint8Array): RawMesh {
  const { indices, triangleMaterials } = mesh;
  const isKept = (triangle: number): boolean =>
    !(vertices[indices[3 * triangle]] || vertices[indices[3 * triangle + 1]] || vertices[indices[3 * triangle + 2]]);
  return {
    ...mesh,
    indices: indices.filter((_, at) => isKept(Math.floor(at / 3))),
    triangleMaterials: triangleMaterials?.filter((_, triangle) => isKept(triangle)),
  };
}
