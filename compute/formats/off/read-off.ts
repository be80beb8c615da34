import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { grouped } from '../../core/wording.ts';
import { COLOR } from '../../geometry/attribute.ts';
import { buildMesh } from '../../geometry/build-mesh.ts';
import { buildCloudFromColumns } from '../../geometry/cloud/from-columns.ts';
import type { LayerData } from '../../geometry/layer.ts';
import { type ByteSource, cutShort } from '../io/files.ts';
import { LineScanner } from '../text/line-scanner.ts';
import { readOffHeader } from './header.ts';
import { OffFaces, OffVertices } from './rows.ts';

/** A mesh, or a cloud if the file has no faces. */
export async function readOff(job: Job, source: ByteSource): Promise<LayerData> {
  const scanner = new LineScanner(source);
  const header = await readOffHeader(scanner, source.size);
  const vertices = new OffVertices(scanner, header);
  await readRows(job, scanner, header.vertexCount, 'vertices', (row) => vertices.read(row));
  const faces = new OffFaces(scanner, header);
  await readRows(job, scanner, header.faceCount, 'faces', () => faces.read());
  while (await scanner.advanceLine()) {
    if (!scanner.hasMore()) continue;
    job.warn(`ignored the text from line ${grouped(scanner.line)} on, which the header does not count`);
    break;
  }
  for (const warning of [...vertices.warnings, ...faces.warnings]) job.warn(warning);

  const { points } = vertices;
  const columns = vertices.columns();
  if (header.faceCount === 0) return buildCloudFromColumns(job, points, columns);
  if (faces.list.triangleCount === 0) throw new InputError('the file holds no triangles');
  const hasBoth = !faces.colors.isEmpty && columns.some(({ name }) => name === COLOR);
  if (hasBoth) job.warn("the faces' colours are not read: the vertices have their own");
  if (faces.colors.isEmpty || hasBoth)
    return buildMesh(job, { points, indices: faces.list.triangulate(points), columns });
  const corners = faces.colors.toArray(faces.list.triangleCount);
  const indices = faces.list.triangulate(points);
  return buildMesh(job, faces.palette().paint({ points, indices, columns }, corners));
}

async function readRows(
  job: Job,
  scanner: LineScanner,
  count: number,
  what: string,
  readRow: (row: number) => void,
): Promise<void> {
  for (let row = 0; ; ) {
    while (row < count && scanner.nextLine()) if (scanner.hasMore()) readRow(row++);
    if (row === count) return;
    await job.advance('Reading', scanner.fraction);
    if (!(await scanner.nextBlock()))
      throw cutShort(`its header promises ${grouped(count)} ${what}, but it holds ${grouped(row)}`);
  }
}
