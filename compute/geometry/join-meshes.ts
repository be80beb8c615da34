import type { Job } from '../core/job.ts';
import { asNumbers, bytesOf, isFloat } from '../core/scalars.ts';
import { getBlob } from '../core/store.ts';
import { COLOR, type Column, elementBytes, fullBrightness, NORMAL, readColumn, UV } from './attribute.ts';
import { buildMesh } from './build-mesh.ts';
import { commonAttributes, type JoinedColumn } from './cloud/common-formats.ts';
import { convertColumn } from './cloud/convert-column.ts';
import { completeNormals } from './complete-normals.ts';
import { checkMeshSize } from './face-list.ts';
import { checkMaterialCount, type Material, plainMaterial } from './material.ts';
import { loadCoordinates, type MeshData } from './mesh.ts';

export async function joinMeshes(job: Job, meshes: MeshData[]): Promise<MeshData> {
  const vertexCount = meshes.reduce((sum, mesh) => sum + mesh.vertexCount, 0);
  const triangleCount = meshes.reduce((sum, mesh) => sum + mesh.triangleCount, 0);
  checkMeshSize(vertexCount, 'vertices');
  checkMeshSize(triangleCount, 'triangles');
  const [points, indices] = [new Float64Array(3 * vertexCount), new Uint32Array(3 * triangleCount)];
  let [firstVertex, firstCorner] = [0, 0];
  for (const data of meshes) {
    await job.advance('Merging', firstCorner / indices.length);
    const own = await getBlob(job.store, data.indices, Uint32Array);
    points.set(await loadCoordinates(job.store, data), 3 * firstVertex);
    for (let at = 0; at < own.length; at++) indices[firstCorner + at] = own[at] + firstVertex;
    firstVertex += data.vertexCount;
    firstCorner += own.length;
  }

  const columns: Column[] = [];
  for (const common of commonAttributes(meshes)) {
    const column = await joinColumn(job, meshes, common, vertexCount);
    if (column.name === NORMAL && common.parts.includes(undefined)) {
      const normals = new Float32Array(asNumbers(column.type, column.bytes));
      completeNormals(normals, points, indices);
      columns.push({ name: NORMAL, type: 'float32', components: 3, bytes: bytesOf(normals) });
    } else columns.push(column);
  }
  const hasMaterials = meshes.some(({ materials }) => materials);
  return buildMesh(job, {
    points,
    indices,
    columns,
    ...(meshes.some(({ parts }) => parts) && {
      parts: meshes.flatMap(({ parts, triangleCount }) => parts ?? { name: '', triangleCount }),
    }),
    ...(hasMaterials && (await joinMaterials(job, meshes, triangleCount))),
  });
}

/** A mesh that lacks the attribute gets white for a colour, and otherwise no-data or zero. */
async function joinColumn(
  job: Job,
  meshes: MeshData[],
  { format, parts, brightness }: JoinedColumn,
  count: number,
): Promise<Column> {
  const bytes = new Uint8Array(count * elementBytes(format));
  const filler =
    format.name === COLOR ? (brightness ?? 255) : isFloat(format.type) && format.name !== UV ? Number.NaN : 0;
  let at = 0;
  for (const [index, { vertexCount }] of meshes.entries()) {
    const part = parts[index];
    const run = bytes.subarray(at, at + vertexCount * elementBytes(format));
    if (part)
      run.set(
        convertColumn(
          await readColumn(job.store, part, 0, vertexCount),
          format,
          brightness ? brightness / fullBrightness(part) : 1,
          brightness,
        ),
      );
    else asNumbers(format.type, run).fill(filler);
    at += run.length;
  }
  return { ...format, bytes };
}

async function joinMaterials(
  job: Job,
  meshes: MeshData[],
  count: number,
): Promise<{ materials: Material[]; triangleMaterials: Uint16Array }> {
  const materials: Material[] = [];
  const triangleMaterials = new Uint16Array(count);
  let at = 0;
  for (const mesh of meshes) {
    const own = mesh.triangleMaterials
      ? await getBlob(job.store, mesh.triangleMaterials, Uint16Array)
      : new Uint16Array(mesh.triangleCount);
    triangleMaterials.set(
      own.map((material) => material + materials.length),
      at,
    );
    for (const material of mesh.materials ?? [plainMaterial()]) materials.push(material);
    checkMaterialCount(materials.length);
    at += own.length;
  }
  return { materials, triangleMaterials };
}
