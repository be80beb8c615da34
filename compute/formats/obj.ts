import { InputError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { asNumbers, bytesOf } from '../core/scalars.ts';
import { TripleList } from '../core/triple-list.ts';
import { counted, grouped, listed, rounded } from '../core/wording.ts';
import { COLOR, type Column, fullBrightness, NORMAL, readColumn } from '../geometry/attribute.ts';
import { buildMesh } from '../geometry/build-mesh.ts';
import { buildCloudFromColumns } from '../geometry/cloud/from-columns.ts';
import { checkMeshSize, FaceList } from '../geometry/face-list.ts';
import type { LayerData } from '../geometry/layer.ts';
import { loadMeshShape, type MeshData } from '../geometry/mesh.ts';
import type { Destination } from './format.ts';
import { type ByteSource, readRange } from './io/files.ts';
import { inRuns, warnOfLostAttributes } from './io/mesh-export.ts';
import { looksLikeText, SIGNATURE_BYTES } from './signatures.ts';
import { LineScanner } from './text/line-scanner.ts';
import { appendText, vertexText } from './text/write-text.ts';

/** The shade, out of 1, of vertices without a colour in a file where others have one. */
const UNCOLORED = 0.8;

/** Statements that hold something which the import leaves out. */
const UNREAD_STATEMENTS: [string, string][] = [
  ['vt', 'texture coordinates'],
  ['usemtl', 'materials'],
  ['l', 'lines'],
  ['curv', 'free-form curves'],
  ['surf', 'free-form surfaces'],
];

class ObjParser {
  readonly points = new TripleList(Float64Array);
  readonly colors = new TripleList(Float32Array);
  readonly normals = new TripleList(Float32Array);
  readonly faces = new FaceList();
  readonly unread = new Set<string>();
  private readonly corners: number[] = [];
  /** A face may name a vertex that comes later, so the highest index is checked at the end. */
  private highest = { index: -1, line: 0 };

  constructor(private readonly scanner: LineScanner) {}

  parseBlock(): void {
    const { scanner } = this;
    while (scanner.nextLine()) {
      if (!scanner.hasMore()) continue;
      if (scanner.takeKeyword('v')) this.parseVertex();
      else if (scanner.takeKeyword('f')) this.parseFace();
      else if (scanner.takeKeyword('vn')) this.normals.push(scanner.number(), scanner.number(), scanner.number());
      else {
        for (const [keyword, what] of UNREAD_STATEMENTS) if (scanner.takeKeyword(keyword)) this.unread.add(what);
      }
    }
    checkMeshSize(this.points.count, 'vertices');
  }

  finish(): void {
    const { index, line } = this.highest;
    if (index >= this.points.count) {
      throw new InputError(
        `line ${grouped(line)}: a face uses vertex ${grouped(index + 1)}, but the file has ${counted(this.points.count, 'vertex', 'vertices')}`,
      );
    }
    if (this.colors.count > 0) this.padColors(this.points.count);
  }

  private parseVertex(): void {
    const { scanner } = this;
    this.points.push(scanner.number(), scanner.number(), scanner.number());
    if (!scanner.hasMore()) return;
    const red = scanner.number();
    // A lone fourth value is a weight, which only free-form geometry uses.
    if (!scanner.hasMore()) return;
    this.padColors(this.points.count - 1);
    this.colors.push(red, scanner.number(), scanner.number());
  }

  private parseFace(): void {
    const { scanner, corners } = this;
    let count = 0;
    while (scanner.hasMore()) {
      const written = scanner.integer();
      scanner.skipWord();
      const index = written < 0 ? this.points.count + written : written - 1;
      if (index < 0) throw scanner.error(`a face uses vertex ${written}, which does not exist`);
      if (index > this.highest.index) {
        this.highest.index = index;
        this.highest.line = scanner.line;
      }
      corners[count++] = index;
    }
    if (count < 3)
      throw scanner.error(`a face has only ${counted(count, 'vertex', 'vertices')}; the file may be cut short`);
    this.faces.addPolygon(corners, count);
  }

  private padColors(count: number): void {
    while (this.colors.count < count) this.colors.push(Number.NaN, Number.NaN, Number.NaN);
  }
}

/** A mesh, or a cloud if the file has vertices and no faces. */
export async function readObj(job: Job, source: ByteSource): Promise<LayerData> {
  if (!looksLikeText(await readRange(source, 0, Math.min(SIGNATURE_BYTES, source.size - 1)))) {
    throw new InputError('not an OBJ file: it is not text');
  }
  const scanner = new LineScanner(source);
  scanner.joinsLines = true;
  const parser = new ObjParser(scanner);
  while (await scanner.nextBlock()) {
    await job.advance('Reading', scanner.fraction);
    parser.parseBlock();
  }
  parser.finish();
  if (parser.points.count === 0) throw new InputError('not an OBJ model: it has no "v" lines');

  const points = parser.points.toArray();
  const columns: Column[] = parser.colors.count > 0 ? [colorColumn(parser.colors.toArray())] : [];
  const isCloud = parser.faces.triangleCount === 0;
  if (isCloud && parser.normals.count === parser.points.count) {
    columns.push({ name: NORMAL, type: 'float32', components: 3, bytes: bytesOf(parser.normals.toArray()) });
  } else if (parser.normals.count > 0) {
    parser.unread.add('normals');
  }
  if (parser.unread.size > 0) job.warn(`the file's ${listed([...parser.unread], 'and')} are not read`);
  if (!isCloud) return buildMesh(job, { points, indices: parser.faces.triangulate(points), columns });
  job.warn('the file has no faces, so it opens as a point cloud');
  return buildCloudFromColumns(job, points, columns);
}

function colorColumn(colors: Float32Array): Column {
  const gain = colors.some((value) => value > 1.001) ? 1 : 255;
  const bytes = Uint8ClampedArray.from(colors, (value) => (Number.isNaN(value) ? 255 * UNCOLORED : value * gain));
  return { name: COLOR, type: 'uint8', components: 3, bytes: bytesOf(bytes) };
}

export async function writeObj(job: Job, data: MeshData, { sink }: Destination): Promise<void> {
  const { positions, indices, origin } = await loadMeshShape(job.store, data);
  const color = data.attributes.find(({ name, components }) => name === COLOR && components >= 3);
  warnOfLostAttributes(
    job,
    'OBJ',
    data.attributes.filter((attribute) => attribute !== color),
  );

  await inRuns(job, data.vertexCount, [0, 0.6], async (first, end) => {
    const colors = color && asNumbers(color.type, (await readColumn(job.store, color, first, end - first)).bytes);
    let text = '';
    for (let vertex = first; vertex < end; vertex++) {
      text += `v ${vertexText(positions, vertex, origin)}`;
      for (let c = 0; color && colors && c < 3; c++) {
        text += ` ${rounded(colors[(vertex - first) * color.components + c] / fullBrightness(color), 5)}`;
      }
      text += '\n';
    }
    await appendText(sink, text);
  });
  await inRuns(job, data.triangleCount, [0.6, 1], (first, end) => {
    let text = '';
    for (let at = 3 * first; at < 3 * end; at += 3)
      text += `f ${indices[at] + 1} ${indices[at + 1] + 1} ${indices[at + 2] + 1}\n`;
    return appendText(sink, text);
  });
}
