import type { Job } from '../../core/job.ts';
import { bytesOf } from '../../core/scalars.ts';
import { getBlob } from '../../core/store.ts';
import { listed } from '../../core/wording.ts';
import { type Attribute, readColumn } from '../../geometry/attribute.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { insertColumn, sequence } from '../../geometry/records.ts';
import { gather } from '../../geometry/reorder.ts';
import { readFloats, surfaceAttributesOf } from '../../geometry/surface-attributes.ts';
import type { Destination } from '../format.ts';
import { writeTextureFiles } from '../images/export-textures.ts';
import { float32Loss, inRuns, loadExportShape, warnOfLostMaterialParts } from '../io/mesh-export.ts';
import { packRecords } from '../io/pack-records.ts';
import { colorOfMaterial } from '../io/packed-colors.ts';
import { differsAtSeams, type SharedPositions, sharePositions } from '../io/shared-positions.ts';
import { appendText, vertexText } from '../text/write-text.ts';
import { FaceRows, type FaceTextures } from './face-rows.ts';
import { headerText, planRows, rowsText } from './vertex-rows.ts';

/** A textured mesh has a row for each position, and its texture coordinates on the faces. */
interface Texturing extends SharedPositions, FaceTextures {
  files: string[];
  /** Those that stay on the vertices. */
  attributes: Attribute[];
}

export async function writePlyMesh(job: Job, data: MeshData, destination: Destination): Promise<void> {
  const { sink, text } = destination;
  const mesh = await loadExportShape(job.store, data);
  const { positions, indices, origin } = mesh;
  const texturing = await writeTextures(job, data, positions, destination);
  const faceColors = texturing ? undefined : await faceColorsOf(job, data);
  if (faceColors) warnOfLostMaterialParts(job, 'PLY', data.materials ?? [], ['colours']);
  else if (data.materials && !texturing) job.warn('PLY cannot hold these materials; GLB and OBJ can');

  const needsDoubles = float32Loss(mesh) > 0;
  const { attributes } = texturing ?? data;
  const plan = planRows(job, needsDoubles ? 'float64' : 'float32', attributes, destination.colorBits);
  const outputs = attributes.map((attribute, index) => ({ attribute, field: plan.fields[index] }));
  const faces = new FaceRows(indices, texturing, faceColors);
  const comments = texturing?.files.map((name) => `TextureFile ${name}`);
  await appendText(
    sink,
    headerText(plan, text, texturing?.vertices.length ?? data.vertexCount, { comments, faceLines: faces.headerLines }),
  );

  await inRuns(job, data.vertexCount, [0, 0.5], async (first, end) => {
    let rows = sequence(end - first);
    let bytes: Uint8Array = new Uint8Array(rows.length * plan.stride);
    await packRecords(job.store, outputs, first, { bytes, count: rows.length }, plan.stride);
    if (texturing) {
      rows = rows.filter((row) => texturing.vertices[texturing.places[first + row]] === first + row);
      bytes = gather(bytes, plan.stride, rows);
    }
    const records = { bytes, count: rows.length };
    if (text) {
      return appendText(
        sink,
        rowsText(records, plan.stride, plan.fields, (row) => vertexText(positions, first + rows[row], origin)),
      );
    }
    const points = new (needsDoubles ? Float64Array : Float32Array)(3 * rows.length);
    for (let row = 0; row < rows.length; row++) {
      for (let axis = 0; axis < 3; axis++)
        points[3 * row + axis] = origin[axis] + positions[3 * (first + rows[row]) + axis];
    }
    insertColumn(records, plan.stride, plan.position, bytesOf(points));
    return sink.append(bytes);
  });
  await inRuns(job, data.triangleCount, [0.5, 1], (first, end) => {
    const records = faces.pack(first, end);
    return text ? appendText(sink, rowsText(records, faces.stride, faces.fields)) : sink.append(records.bytes);
  });
}

/** Each triangle's material as red, green, blue and alpha. Undefined if all are white, or the vertices have colours. */
async function faceColorsOf(job: Job, data: MeshData): Promise<Uint8Array | undefined> {
  const { materials = [], triangleMaterials, triangleCount } = data;
  if (surfaceAttributesOf(data).color || materials.every(({ color }) => color.every((value) => value === 1)))
    return undefined;
  const palette = materials.map(colorOfMaterial).flatMap(([rgb, alpha]) => [rgb >> 16, rgb >> 8, rgb, alpha]);
  const numbers = triangleMaterials && (await getBlob(job.store, triangleMaterials, Uint16Array));
  return gather(Uint8Array.from(palette), 4, numbers ? Uint32Array.from(numbers) : new Uint32Array(triangleCount));
}

/** Undefined for a mesh with no colour texture. */
async function writeTextures(
  job: Job,
  data: MeshData,
  positions: Float32Array | Float64Array,
  destination: Destination,
): Promise<Texturing | undefined> {
  const { uv } = surfaceAttributesOf(data);
  const { materials = [], vertexCount } = data;
  if (!uv || !materials.some(({ textures }) => textures.color)) return undefined;
  warnOfLostMaterialParts(job, 'PLY', materials, ['color']);
  const kept = materials.map(({ textures: { color }, ...material }) => ({
    ...material,
    textures: color ? { color } : {},
  }));
  const files = await writeTextureFiles(job, kept, destination);
  const blobs = [...files.keys()];
  const numberOf = materials.map(({ textures: { color } }) => (color ? blobs.indexOf(color.image.blob) : -1));
  const triangleMaterials = data.triangleMaterials && (await getBlob(job.store, data.triangleMaterials, Uint16Array));

  const shared = sharePositions(positions);
  const attributes = data.attributes.filter((attribute) => attribute !== uv);
  const merged: string[] = [];
  for (const attribute of attributes) {
    if (differsAtSeams(await readColumn(job.store, attribute, 0, vertexCount), shared)) merged.push(attribute.name);
  }
  if (merged.length > 0)
    job.warn(`a textured PLY keeps one ${listed(merged, 'and')} for each position; GLB keeps them all`);
  return {
    ...shared,
    attributes,
    files: [...files.values()],
    uvs: await readFloats(job.store, uv, 0, vertexCount),
    numbers: triangleMaterials && new Int32Array(triangleMaterials).map((material) => numberOf[material]),
  };
}
