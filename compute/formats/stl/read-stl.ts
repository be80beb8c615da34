import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { dataViewOf } from '../../core/scalars.ts';
import { counted, grouped, quoted } from '../../core/wording.ts';
import { buildMesh } from '../../geometry/build-mesh.ts';
import { checkMeshSize, FaceList } from '../../geometry/face-list.ts';
import { MAX_MESH_ELEMENTS, type MeshData } from '../../geometry/mesh.ts';
import { VertexWelder } from '../../geometry/weld.ts';
import { type ByteSource, cutShort, readRange } from '../io/files.ts';
import { readRecords } from '../io/record-stream.ts';
import { looksLikeText, SIGNATURE_BYTES } from '../signatures.ts';
import { LineScanner } from '../text/line-scanner.ts';
import { CornerWelder } from './corner-welder.ts';
import { isBinaryStl, isTextStl, STL_HEADER_BYTES, STL_TRIANGLE_BYTES } from './signature.ts';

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
  const welder = new CornerWelder(Math.ceil(0.51 * count));
  const indices = new Uint32Array(3 * count);
  let corner = 0;
  for await (const { bytes } of readRecords(job, source, STL_HEADER_BYTES, STL_TRIANGLE_BYTES, count)) {
    welder.weld(dataViewOf(bytes), indices.subarray(corner));
    corner += (3 * bytes.length) / STL_TRIANGLE_BYTES;
  }
  return buildMesh(job, { points: welder.points, indices });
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
