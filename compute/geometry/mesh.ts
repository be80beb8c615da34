import { asNumbers } from '../core/scalars.ts';
import { type BlobRef, getBlob, putBlob, type Store, type StoreReader } from '../core/store.ts';
import { type Attribute, type Column, formatOf, RangeTracker } from './attribute.ts';
import type { Bounds } from './bounds.ts';
import type { Vec3 } from './vector.ts';

/** For triangles and for vertices: it keeps each array under 1 GiB. */
export const MAX_MESH_ELEMENTS = 80_000_000;

/** A triangle mesh in memory. */
export interface Mesh {
  origin: Vec3;
  /** In absolute coordinates, over the vertices that triangles use. */
  bounds: Bounds;
  /** x, y, z relative to `origin`. */
  positions: Float32Array;
  indices: Uint32Array;
  /** One element per vertex. */
  columns: Column[];
}

/** A triangle mesh in the store. */
export interface MeshData {
  kind: 'mesh';
  origin: Vec3;
  bounds: Bounds;
  vertexCount: number;
  triangleCount: number;
  positions: BlobRef;
  indices: BlobRef;
  attributes: Attribute[];
}

export async function storeMesh(store: Store, mesh: Mesh): Promise<MeshData> {
  const attributes: Attribute[] = [];
  for (const column of mesh.columns) {
    const { range } = new RangeTracker().add(asNumbers(column.type, column.bytes));
    attributes.push({ ...formatOf(column), values: await putBlob(store, column.bytes), range });
  }
  return {
    kind: 'mesh',
    origin: mesh.origin,
    bounds: mesh.bounds,
    vertexCount: mesh.positions.length / 3,
    triangleCount: mesh.indices.length / 3,
    positions: await putBlob(store, mesh.positions),
    indices: await putBlob(store, mesh.indices),
    attributes,
  };
}

/** Loads positions and triangles, without the attributes. */
export async function loadMeshShape(store: StoreReader, data: MeshData): Promise<Mesh> {
  return {
    origin: data.origin,
    bounds: data.bounds,
    positions: await getBlob(store, data.positions, Float32Array),
    indices: await getBlob(store, data.indices, Uint32Array),
    columns: [],
  };
}
