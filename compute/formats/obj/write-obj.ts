import type { Job } from '../../core/job.ts';
import { asNumbers } from '../../core/scalars.ts';
import { getBlob } from '../../core/store.ts';
import { rounded } from '../../core/wording.ts';
import { type Attribute, fullBrightness, readColumn } from '../../geometry/attribute.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { readFloats, surfaceAttributesOf } from '../../geometry/surface-attributes.ts';
import type { Destination } from '../format.ts';
import type { ByteSink } from '../io/files.ts';
import { type ExportShape, inRuns, loadExportShape, warnOfLostAttributes } from '../io/mesh-export.ts';
import { differsAtSeams, type SharedPositions, sharePositions } from '../io/shared-positions.ts';
import { appendText, shortDecimal, vertexText } from '../text/write-text.ts';
import { writeMtl } from './write-mtl.ts';

export async function writeObj(job: Job, data: MeshData, destination: Destination): Promise<void> {
  const { sink } = destination;
  const mesh = await loadExportShape(job.store, data);
  const { color, normal, uv, others } = surfaceAttributesOf(data);
  warnOfLostAttributes(job, 'OBJ', others);
  const library = data.materials && (await writeMtl(job, data.materials, destination));
  if (library) await appendText(sink, `mtllib ${library.fileName}\n`);

  // With nothing to make seams, vertices at one position belong to parts that merely touch.
  const shared = uv || normal || data.triangleMaterials ? sharePositions(mesh.positions) : undefined;
  await writePositions(job, sink, mesh, color, shared);
  if (uv) await writeVectors(job, sink, 'vt', uv, data.vertexCount, [0.3, 0.45]);
  if (normal) await writeVectors(job, sink, 'vn', normal, data.vertexCount, [0.45, 0.6]);

  const { indices } = mesh;
  const corner = (at: number): string | number => {
    const own = indices[at] + 1;
    const position = shared ? shared.places[own - 1] + 1 : own;
    if (normal) return `${position}/${uv ? own : ''}/${own}`;
    return uv ? `${position}/${own}` : position;
  };
  const materials = data.triangleMaterials && (await getBlob(job.store, data.triangleMaterials, Uint16Array));
  let current = -1;
  await inRuns(job, data.triangleCount, [0.6, 1], (first, end) => {
    let text = '';
    for (let triangle = first; triangle < end; triangle++) {
      const material = materials ? materials[triangle] : 0;
      if (library && material !== current) text += `usemtl ${library.names[material]}\n`;
      current = material;
      text += `f ${corner(3 * triangle)} ${corner(3 * triangle + 1)} ${corner(3 * triangle + 2)}\n`;
    }
    return appendText(sink, text);
  });
}

async function writePositions(
  job: Job,
  sink: ByteSink,
  { positions, origin }: ExportShape,
  color: Attribute | undefined,
  shared: SharedPositions | undefined,
): Promise<void> {
  const vertexCount = positions.length / 3;
  const colorText = color && (await colorTextOf(job, color, vertexCount, shared));
  await inRuns(job, shared?.vertices.length ?? vertexCount, [0, 0.3], (first, end) => {
    let text = '';
    for (let place = first; place < end; place++) {
      const vertex = shared ? shared.vertices[place] : place;
      text += `v ${vertexText(positions, vertex, origin)}${colorText ? colorText(vertex) : ''}\n`;
    }
    return appendText(sink, text);
  });
}

async function colorTextOf(
  job: Job,
  color: Attribute,
  vertexCount: number,
  shared: SharedPositions | undefined,
): Promise<(vertex: number) => string> {
  const column = await readColumn(job.store, color, 0, vertexCount);
  const values = asNumbers(column.type, column.bytes);
  const full = fullBrightness(color);
  if (shared && differsAtSeams(column, shared)) job.warn('OBJ keeps one color for each position; GLB keeps them all');
  if (color.components === 4 && values.some((value, at) => at % 4 === 3 && value < full)) {
    job.warn('OBJ cannot hold the alpha of colours; PLY can');
  }
  const channel = (vertex: number, c: number): string => rounded(values[vertex * color.components + c] / full, 5);
  return (vertex) => ` ${channel(vertex, 0)} ${channel(vertex, 1)} ${channel(vertex, 2)}`;
}

function writeVectors(
  job: Job,
  sink: ByteSink,
  keyword: string,
  attribute: Attribute,
  count: number,
  progress: [number, number],
): Promise<void> {
  return inRuns(job, count, progress, async (first, end) => {
    const values = await readFloats(job.store, attribute, first, end - first);
    let text = '';
    for (let at = 0; at < values.length; ) {
      text += keyword;
      for (let c = 0; c < attribute.components; c++) text += ` ${shortDecimal(values[at++])}`;
      text += '\n';
    }
    await appendText(sink, text);
  });
}
