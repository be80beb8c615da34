import { InputError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { dataViewOf } from '../core/scalars.ts';
import { counted, grouped, quoted, rounded } from '../core/wording.ts';
import { buildMesh } from '../geometry/build-mesh.ts';
import { checkMeshSize, FaceList } from '../geometry/face-list.ts';
import { loadMeshShape, MAX_MESH_ELEMENTS, type Mesh, type MeshData } from '../geometry/mesh.ts';
import { cross, length, scale, subtract, type Vec3, vectorAt } from '../geometry/vector.ts';
import { VertexWelder } from '../geometry/weld.ts';
import type { Destination } from './format.ts';
import { type ByteSink, type ByteSource, cutShort, readRange } from './io/files.ts';
import { float32Loss, inRuns, warnOfLostAttributes } from './io/mesh-export.ts';
import { readRecords } from './io/record-stream.ts';
import {
  isBinaryStl,
  isTextStl,
  looksLikeText,
  SIGNATURE_BYTES,
  STL_HEADER_BYTES,
  STL_TRIANGLE_BYTES,
} from './signatures.ts';
import { LineScanner } from './text/line-scanner.ts';
import { appendText, vertexText } from './text/write-text.ts';

/** STL repeats each vertex in every triangle; equal positions become one vertex as they are read. */
export async function readStl(job: Job, source: ByteSource): Promise<MeshData> {
  const head = await readRange(source, 0, SIGNATURE_BYTES);
  if (isBinaryStl(head, source.size)) return readBinary(job, source, head);
  if (isTextStl(head)) return readText(job, source);
  if (looksLikeText(head)) throw new InputError('not an STL file: it is text, but does not begin with "solid"');
  return readBinary(job, source, head);
}

async function readBinary(job: Job, source: ByteSource, head: Uint8Array): Promise<MeshData> {
  if (source.size < STL_HEADER_BYTES) throw cutShort(`an STL header has ${STL_HEADER_BYTES} bytes`);
  const count = await triangleCount(job, source, dataViewOf(head).getUint32(80, true));
  checkMeshSize(count, 'triangles');
  const welder = new VertexWelder(Math.ceil(0.52 * count));
  const indices = new Uint32Array(3 * count);
  let corner = 0;
  for await (const { bytes } of readRecords(job, source, STL_HEADER_BYTES, STL_TRIANGLE_BYTES, count)) {
    weldCorners(dataViewOf(bytes), welder, indices.subarray(corner));
    corner += (3 * bytes.length) / STL_TRIANGLE_BYTES;
  }
  return buildMesh(job, { points: welder.points, indices });
}

function weldCorners(view: DataView, welder: VertexWelder, indices: Uint32Array): void {
  for (let start = 0, corner = 0; start < view.byteLength; start += STL_TRIANGLE_BYTES) {
    for (let at = start + 12; at < start + 48; at += 12) {
      indices[corner++] = welder.indexOf(
        view.getFloat32(at, true),
        view.getFloat32(at + 4, true),
        view.getFloat32(at + 8, true),
      );
    }
  }
}

/** Some programs leave the count wrong, so a file that ends just where a triangle does is believed over its header. */
async function triangleCount(job: Job, source: ByteSource, declared: number): Promise<number> {
  const present = (source.size - STL_HEADER_BYTES) / STL_TRIANGLE_BYTES;
  const isWhole = present > 0 && Number.isInteger(present);
  if (declared > present && !(isWhole && declared <= MAX_MESH_ELEMENTS)) {
    throw new InputError(
      `the file is cut short, or is not STL: its header promises ${counted(declared, 'triangle')}, but it holds ${grouped(Math.floor(present))}`,
    );
  }
  const end = STL_HEADER_BYTES + declared * STL_TRIANGLE_BYTES;
  const isMiscounted =
    isWhole && (declared > present || declared === 0 || isTriangle(await readRange(source, end, STL_TRIANGLE_BYTES)));
  if (isMiscounted) {
    const doubt = declared > present ? ', which may be cut short' : '';
    job.warn(`the header counts ${counted(declared, 'triangle')}; read the ${grouped(present)} in the file${doubt}`);
    return present;
  }
  if (declared === 0) throw new InputError('the file holds no triangles');
  if (source.size > end) job.warn(`ignored ${counted(source.size - end, 'byte')} after the last triangle`);
  return declared;
}

/** Tells a record from padding or a note. */
function isTriangle(record: Uint8Array): boolean {
  return !looksLikeText(record) && record.subarray(12, 48).some((byte) => byte !== record[12]);
}

const FRAMING_KEYWORDS = ['facet', 'outer', 'endfacet', 'color'];

async function readText(job: Job, source: ByteSource): Promise<MeshData> {
  const scanner = new LineScanner(source);
  const welder = new VertexWelder();
  const faces = new FaceList();
  const corners: number[] = [];
  let cornerCount = 0;
  let isInSolid = false;
  while (await scanner.nextBlock()) {
    await job.advance('Reading', scanner.fraction);
    while (scanner.nextLine()) {
      if (!scanner.hasMore()) continue;
      if (scanner.takeKeyword('vertex')) {
        corners[cornerCount++] = welder.indexOf(scanner.number(), scanner.number(), scanner.number());
      } else if (scanner.takeKeyword('endloop')) {
        if (cornerCount < 3) throw scanner.error(`a facet has ${counted(cornerCount, 'vertex', 'vertices')}`);
        faces.addPolygon(corners, cornerCount);
        cornerCount = 0;
      } else if (!FRAMING_KEYWORDS.some((keyword) => scanner.takeKeyword(keyword))) {
        const text = scanner.rest();
        if (!/^(end\s*)?solid/i.test(text)) throw scanner.unexpected(`${quoted(text)} is not part of STL`);
        isInSolid = /^solid/i.test(text);
      }
    }
  }
  if (isInSolid) throw cutShort(`"endsolid" is missing after ${counted(faces.triangleCount, 'triangle')}`);
  if (faces.triangleCount === 0) throw new InputError('the file holds no triangles');
  return buildMesh(job, { points: welder.points, indices: faces.triangulate(welder.points) });
}

export async function writeStl(job: Job, data: MeshData, { sink, text }: Destination): Promise<void> {
  warnOfLostAttributes(job, 'STL', data.attributes);
  if (data.materials) job.warn('STL cannot hold materials or textures; GLB and OBJ can');
  await (text ? writeText : writeBinary)(job, await loadMeshShape(job.store, data), sink);
}

async function writeBinary(job: Job, mesh: Mesh, sink: ByteSink): Promise<void> {
  const loss = float32Loss(mesh);
  if (loss > 0) job.warn(`binary STL rounds these coordinates by up to ${rounded(loss, 2)}; PLY and OBJ keep them`);
  const { positions, indices, origin } = mesh;
  const header = new Uint8Array(STL_HEADER_BYTES);
  new TextEncoder().encodeInto('Meshwright', header);
  dataViewOf(header).setUint32(80, indices.length / 3, true);
  await sink.append(header);
  await inRuns(job, indices.length / 3, [0, 1], (first, end) => {
    const bytes = new Uint8Array((end - first) * STL_TRIANGLE_BYTES);
    const view = dataViewOf(bytes);
    for (let triangle = first, at = 0; triangle < end; triangle++, at += STL_TRIANGLE_BYTES) {
      const normal = unitNormal(mesh, triangle);
      for (let axis = 0; axis < 3; axis++) {
        view.setFloat32(at + 4 * axis, normal[axis], true);
        for (let corner = 0; corner < 3; corner++) {
          view.setFloat32(
            at + 12 + 12 * corner + 4 * axis,
            origin[axis] + positions[3 * indices[3 * triangle + corner] + axis],
            true,
          );
        }
      }
    }
    return sink.append(bytes);
  });
}

async function writeText(job: Job, mesh: Mesh, sink: ByteSink): Promise<void> {
  await appendText(sink, 'solid Meshwright\n');
  await inRuns(job, mesh.indices.length / 3, [0, 1], (first, end) => {
    let text = '';
    for (let triangle = first; triangle < end; triangle++) {
      const normal = unitNormal(mesh, triangle).map((component) => rounded(component));
      text += `facet normal ${normal.join(' ')}\n outer loop\n`;
      for (let at = 3 * triangle; at < 3 * triangle + 3; at++) {
        text += `  vertex ${vertexText(mesh.positions, mesh.indices[at], mesh.origin)}\n`;
      }
      text += ' endloop\nendfacet\n';
    }
    return appendText(sink, text);
  });
  await appendText(sink, 'endsolid Meshwright\n');
}

/** Zero for a triangle of no area. */
function unitNormal({ positions, indices }: Mesh, triangle: number): Vec3 {
  const a = vectorAt(positions, indices[3 * triangle]);
  const b = vectorAt(positions, indices[3 * triangle + 1]);
  const c = vectorAt(positions, indices[3 * triangle + 2]);
  const normal = cross(subtract(b, a), subtract(c, a));
  return scale(normal, 1 / (length(normal) || 1));
}
