import type { Job } from '../core/job.ts';
import { bytesOf } from '../core/scalars.ts';
import { type BlobRef, getBlob, putBlob } from '../core/store.ts';
import { grouped } from '../core/wording.ts';
import { columnValues, NORMAL, readColumn, UV } from '../geometry/attribute.ts';
import { completeNormals } from '../geometry/complete-normals.ts';
import { loadMeshShape, type MeshData } from '../geometry/mesh.ts';
import { scatter } from '../geometry/reorder.ts';
import { cornerTangents, MAX_TANGENT_TRIANGLES } from '../geometry/tangents.ts';
import { connectivityOf, standsForEdge } from '../geometry/topology/surface.ts';
import { nextCorner } from '../geometry/topology/triangles.ts';
import { meshColors } from './mesh-colors.ts';

/** Beyond this the lines would fill the picture, and take more memory than the mesh. */
const MAX_WIREFRAME_TRIANGLES = 10_000_000;

export interface MeshStyle {
  /** An attribute's name. Without it, a mesh has its materials. */
  colorBy?: string;
  hasWireframe?: boolean;
  /** `textured`, the default, draws it as its file describes it. The others leave its textures out. */
  shading?: 'textured' | 'shaded' | 'flat';
}

export interface MeshCopy {
  /** Red, green and blue bytes. */
  colors?: BlobRef;
  histogram?: number[];
  /** float32, as `uvs` are. */
  normals?: BlobRef;
  uvs?: BlobRef;
  /** Four for each vertex, where a normal map is drawn. */
  tangents?: BlobRef;
  /** The triangles in order of material, and how many each material has. */
  byMaterial?: { indices: BlobRef; counts: number[] };
  /** Two vertices for each edge. */
  edges?: BlobRef;
}

/** False where a mesh can be drawn from its own arrays alone. */
export function needsMeshCopy(
  { attributes, materials }: MeshData,
  { colorBy, hasWireframe, shading }: MeshStyle,
): boolean {
  return Boolean(
    colorBy || hasWireframe || shading === 'shaded' || materials || attributes.some(({ name }) => name === NORMAL),
  );
}

export async function makeMeshCopy(
  job: Job,
  mesh: MeshData,
  { colorBy, hasWireframe, shading = 'textured' }: MeshStyle,
): Promise<MeshCopy> {
  const put = async (array: ArrayBufferView | undefined): Promise<BlobRef | undefined> =>
    array && putBlob(job.store, array);
  await job.advance('Preparing the view', 0);
  const { colors, histogram } = await meshColors(job.store, mesh, colorBy);
  const showsMaterials = !colors && mesh.materials;
  const normals = shading === 'flat' ? undefined : await normalsOf(job, mesh, shading === 'shaded');
  const uvs = showsMaterials && shading === 'textured' ? await floatsOf(job, mesh, UV, 2) : undefined;
  return {
    colors: await put(colors),
    histogram,
    normals: await put(normals),
    uvs: await put(uvs),
    tangents: await put(normals && uvs && (await tangentsOf(job, mesh, normals, uvs))),
    byMaterial: showsMaterials ? await sortByMaterial(job, mesh) : undefined,
    edges: await put(hasWireframe ? await edgesOf(job, mesh) : undefined),
  };
}

async function floatsOf(job: Job, mesh: MeshData, name: string, components: number): Promise<Float32Array | undefined> {
  const attribute = mesh.attributes.find((other) => other.name === name && other.components === components);
  return attribute && new Float32Array(columnValues(await readColumn(job.store, attribute, 0, mesh.vertexCount)));
}

async function normalsOf(job: Job, mesh: MeshData, makesThem: boolean): Promise<Float32Array | undefined> {
  const own = await usableNormals(job, mesh);
  if (own || !makesThem) return own;
  const { positions, indices } = await loadMeshShape(job.store, mesh);
  const normals = new Float32Array(positions.length);
  completeNormals(normals, positions, indices);
  return normals;
}

/** A normal of no length would be drawn black, so a mesh whose triangles use one is shaded flat. */
async function usableNormals(job: Job, mesh: MeshData): Promise<Float32Array | undefined> {
  const normals = await floatsOf(job, mesh, NORMAL, 3);
  if (!normals) return undefined;
  const hasLength = (vertex: number): boolean =>
    Math.abs(normals[3 * vertex]) + Math.abs(normals[3 * vertex + 1]) + Math.abs(normals[3 * vertex + 2]) > 0;
  return (await getBlob(job.store, mesh.indices, Uint32Array)).every(hasLength) ? normals : undefined;
}

/** A vertex whose corners disagree takes the last one's. Without any, the viewport estimates them from the pixels. */
async function tangentsOf(
  job: Job,
  mesh: MeshData,
  normals: Float32Array,
  uvs: Float32Array,
): Promise<Float32Array | undefined> {
  if (mesh.triangleCount > MAX_TANGENT_TRIANGLES || !mesh.materials?.some(({ textures }) => textures.normal))
    return undefined;
  const shape = await loadMeshShape(job.store, mesh);
  completeNormals(normals, shape.positions, shape.indices);
  const tangents = new Float32Array(4 * mesh.vertexCount);
  scatter(bytesOf(await cornerTangents(shape, normals, uvs)), 16, shape.indices, bytesOf(tangents));
  return tangents;
}

/** One draw call for each material, however the file mixed them. */
async function sortByMaterial(job: Job, mesh: MeshData): Promise<MeshCopy['byMaterial']> {
  if (!mesh.triangleMaterials) return undefined;
  const materials = await getBlob(job.store, mesh.triangleMaterials, Uint16Array);
  const indices = await getBlob(job.store, mesh.indices, Uint32Array);
  const counts = new Uint32Array(2 ** 16);
  for (let triangle = 0; triangle < materials.length; triangle++) counts[materials[triangle]]++;
  const places = new Uint32Array(counts.length);
  for (let material = 1; material < counts.length; material++)
    places[material] = places[material - 1] + counts[material - 1];
  const sorted = new Uint32Array(indices.length);
  for (let triangle = 0; triangle < materials.length; triangle++) {
    const place = places[materials[triangle]]++;
    for (let k = 0; k < 3; k++) sorted[3 * place + k] = indices[3 * triangle + k];
  }
  return { indices: await putBlob(job.store, sorted), counts: [...counts.subarray(0, mesh.materials?.length)] };
}

async function edgesOf(job: Job, mesh: MeshData): Promise<Uint32Array | undefined> {
  if (mesh.triangleCount > MAX_WIREFRAME_TRIANGLES) {
    job.warn(`a wireframe is drawn for up to ${grouped(MAX_WIREFRAME_TRIANGLES)} triangles`);
    return undefined;
  }
  const surface = await connectivityOf(job, await loadMeshShape(job.store, mesh));
  const { points } = surface;
  const ends = new Uint32Array(2 * points.length);
  let count = 0;
  for (let side = 0; side < points.length; side++) {
    if (!standsForEdge(surface, side)) continue;
    ends[count++] = points[side];
    ends[count++] = points[nextCorner(side)];
  }
  return ends.subarray(0, count);
}
