import { asNumbers, bytesOf } from '../core/scalars.ts';
import { type BlobRef, getBlob, putBlob, type Store, type StoreReader } from '../core/store.ts';
import { type Attribute, type Column, elementBytes, formatOf, RangeTracker, readColumn } from './attribute.ts';
import { type Bounds, boundsOfPoints } from './bounds.ts';
import type { Material } from './material.ts';
import type { NamedPart } from './named-parts.ts';
import { gather, gatherWords } from './reorder.ts';
import { add, type Vec3 } from './vector.ts';

/** For triangles and for vertices: it keeps each array under 1 GiB. */
export const MAX_MESH_ELEMENTS = 80_000_000;

/**
 * A triangle mesh in memory. Along a seam in its texture coordinates or normals a position has several
 * vertices, so code that needs connectivity starts from `firstAtSamePosition`.
 */
export interface Mesh {
  origin: Vec3;
  /** In absolute coordinates, over the vertices that triangles use. */
  bounds: Bounds;
  /** x, y, z relative to `origin`. */
  positions: Float32Array;
  indices: Uint32Array;
  /** One element per vertex. */
  columns: Column[];
  materials?: Material[];
  /** An index into `materials` for each triangle. Absent where there is at most one material. */
  triangleMaterials?: Uint16Array;
}

/** A triangle mesh in the store. */
export interface MeshData {
  kind: 'mesh';
  origin: Vec3;
  bounds: Bounds;
  vertexCount: number;
  triangleCount: number;
  positions: BlobRef;
  /** Absolute float64 x, y, z, of a mesh that is too wide for `positions` to hold all of it precisely. */
  coordinates?: BlobRef;
  indices: BlobRef;
  attributes: Attribute[];
  materials?: Material[];
  triangleMaterials?: BlobRef;
  /** The objects of its file. A tool that makes other triangles drops them. */
  parts?: NamedPart[];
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
    ...(mesh.materials && { materials: mesh.materials }),
    ...(mesh.triangleMaterials && { triangleMaterials: await putBlob(store, mesh.triangleMaterials) }),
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

/** Absolute x, y, z of every vertex, as exactly as they are known. */
export async function loadCoordinates(store: StoreReader, data: MeshData): Promise<Float64Array> {
  if (data.coordinates) return getBlob(store, data.coordinates, Float64Array);
  const points = new Float64Array(await getBlob(store, data.positions, Float32Array));
  for (let at = 0; at < points.length; at++) points[at] += data.origin[at % 3];
  return points;
}

/** A `shape` that is loaded already is given the attributes and materials. */
export async function loadMesh(store: StoreReader, data: MeshData, shape?: Mesh): Promise<Mesh> {
  const mesh = shape ?? (await loadMeshShape(store, data));
  for (const attribute of data.attributes) mesh.columns.push(await readColumn(store, attribute, 0, data.vertexCount));
  if (data.materials) mesh.materials = data.materials;
  if (data.triangleMaterials) mesh.triangleMaterials = await getBlob(store, data.triangleMaterials, Uint16Array);
  return mesh;
}

/** The same mesh without the vertices that no triangle uses, and with its bounds measured again. */
export function compactMesh(mesh: Omit<Mesh, 'bounds'>): Mesh {
  const renumbered = new Uint32Array(mesh.positions.length / 3);
  for (let at = 0; at < mesh.indices.length; at++) renumbered[mesh.indices[at]] = 1;
  const kept = new Uint32Array(renumbered.length);
  let count = 0;
  for (let vertex = 0; vertex < renumbered.length; vertex++) {
    if (renumbered[vertex] === 0) continue;
    kept[count] = vertex;
    renumbered[vertex] = count++;
  }
  const order = kept.subarray(0, count);
  const positions = new Float32Array(gather(bytesOf(mesh.positions), 12, order).buffer);
  const { min, max } = boundsOfPoints(positions);
  return {
    ...mesh,
    bounds: { min: add(min, mesh.origin), max: add(max, mesh.origin) },
    positions,
    indices: gatherWords(renumbered, mesh.indices),
    columns: mesh.columns.map((column) => ({ ...column, bytes: gather(column.bytes, elementBytes(column), order) })),
  };
}
