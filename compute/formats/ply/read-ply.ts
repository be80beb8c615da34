import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { bytesOf, dataViewOf, scalarLimits, writeScalar } from '../../core/scalars.ts';
import { counted, grouped, listed } from '../../core/wording.ts';
import { type Column, columnValues, elementBytes, formatOf, UV } from '../../geometry/attribute.ts';
import { buildMesh, type RawMesh } from '../../geometry/build-mesh.ts';
import { buildCloud, checkCloudSize } from '../../geometry/cloud/build-cloud.ts';
import { checkMeshSize } from '../../geometry/face-list.ts';
import type { LayerData } from '../../geometry/layer.ts';
import { extractInto, type Records } from '../../geometry/records.ts';
import type { Place } from '../format.ts';
import { notedGrid } from '../io/cloud-notes.ts';
import { type ByteSource, cutShort } from '../io/files.ts';
import { BATCH_BYTES, buildCloudFromFile, readRecords } from '../io/record-stream.ts';
import { BinaryBody, missingRows, openBody, type PlyBody, readRows, skipProperty } from './body.ts';
import { facePropertiesOf, hasPaintedVertices, PlyFaces } from './faces.ts';
import { hasLists, leastRowBytes, type PlyElement, type PlyHeader, type PlyProperty, readPlyHeader } from './header.ts';
import { textureMaterials } from './texture-materials.ts';
import { type VertexLayout, vertexLayout } from './vertex-layout.ts';

interface PlyFile {
  job: Job;
  source: ByteSource;
  body: PlyBody;
  vertex: PlyElement;
  layout: VertexLayout;
}

/** A mesh, or a cloud if the file has no faces. */
export async function readPly(job: Job, source: ByteSource, place: Place): Promise<LayerData> {
  const header = await readPlyHeader(source);
  const vertex = header.elements.find(({ name }) => name === 'vertex');
  if (!vertex) throw new InputError('the PLY header lists no vertices');
  const face = header.elements.find(({ name, count }) => (name === 'face' || name === 'tristrips') && count > 0);
  const file = { job, source, vertex, body: openBody(source, header), layout: vertexLayout(vertex, header.encoding) };
  checkBodySize(header, source.size);
  warnOfUnreadParts(job, header, vertex, face);

  if (!face) {
    if (header.textureFiles.length > 0) job.warn('the textures are not read: the file has no faces');
    checkCloudSize(vertex.count);
    for (const element of header.elements.slice(0, header.elements.indexOf(vertex))) await skipElement(file, element);
    const { layout, body } = file;
    if (layout.isVerbatim && body instanceof BinaryBody) {
      checkVertexRows(file, body);
      return buildCloudFromFile(job, layout, source, body.offset, vertex.count, {
        pointOrder: place.pointOrder,
        grid: await notedGrid(source),
      });
    }
    return buildCloud(job, layout, vertexRecords(file), { count: vertex.count, pointOrder: place.pointOrder });
  }

  checkMeshSize(vertex.count, 'vertices');
  checkMeshSize(face.count, 'triangles');
  const points = new (file.layout.coordinates.type === 'float32' ? Float32Array : Float64Array)(3 * vertex.count);
  const columns = file.layout.fields.map((field) => ({
    ...formatOf(field),
    bytes: new Uint8Array(vertex.count * elementBytes(field)),
  }));
  const faces = new PlyFaces(face, vertex.count);
  const lastNeeded = Math.max(header.elements.indexOf(vertex), header.elements.indexOf(face));
  for (const element of header.elements.slice(0, lastNeeded + 1)) {
    if (element === vertex) await readVertices(file, points, columns);
    else if (element === face) {
      const hasOwnColors = header.textureFiles.length > 0 || hasPaintedVertices(columns);
      if (hasOwnColors && facePropertiesOf(face).colors.length > 0)
        job.warn("the faces' colours are not read: the mesh has a texture or vertex colours");
      await faces.read(job, file.body, !hasOwnColors);
    } else await skipElement(file, element);
  }
  const mesh = faces.toMesh(points, columns.map(withFloat32Uvs));
  return buildMesh(job, {
    ...mesh,
    ...(await textureMaterials(job, place, header.textureFiles, faces.textureNumbers)),
  });
}

function withFloat32Uvs(column: Column): Column {
  if (column.name !== UV || column.type !== 'float64') return column;
  return { ...column, type: 'float32', bytes: bytesOf(new Float32Array(columnValues(column))) };
}

/** Refuses counts that the file is too small for, before any memory is set aside for them. */
function checkBodySize({ elements, encoding, bodyOffset }: PlyHeader, size: number): void {
  let left = size - bodyOffset;
  let isExact = encoding !== 'ascii';
  for (const element of elements) {
    const rowBytes = encoding === 'ascii' ? element.properties.length : leastRowBytes(element);
    isExact &&= !hasLists(element);
    if (element.count * rowBytes > left) {
      if (isExact) throw missingRows(element, Math.floor(left / rowBytes));
      throw cutShort(
        `its header promises ${grouped(element.count)} "${element.name}" rows, too many for ${counted(size, 'byte')}`,
      );
    }
    left -= element.count * rowBytes;
  }
}

function warnOfUnreadParts(job: Job, header: PlyHeader, vertex: PlyElement, face: PlyElement | undefined): void {
  const unread = header.elements.flatMap((element) => {
    if (element !== vertex && element !== face) return element.count > 0 ? [`"${element.name}" rows`] : [];
    const isUnread = (property: PlyProperty): boolean =>
      element === vertex
        ? property.lengthType !== undefined
        : !Object.values(facePropertiesOf(element)).flat().includes(property);
    return element.properties.filter(isUnread).map(({ name }) => `${element.name} "${name}"`);
  });
  if (unread.length > 0) job.warn(`not read from the file: ${listed(unread, 'and')}`);
}

async function skipElement({ job, body }: PlyFile, element: PlyElement): Promise<void> {
  if (element.properties.length === 0) return;
  await readRows(job, body, element, [0, element.count], () => {
    for (const { type, lengthType } of element.properties) skipProperty(body, type, lengthType);
  });
}

function checkVertexRows({ source, vertex, layout }: PlyFile, body: BinaryBody): void {
  const present = Math.floor((source.size - body.offset) / layout.stride);
  if (present < vertex.count) throw missingRows(vertex, present);
}

async function* vertexRecords(file: PlyFile): AsyncGenerator<Records> {
  const { job, source, body, vertex, layout } = file;
  const { stride, slots } = layout;
  if (layout.isVerbatim && body instanceof BinaryBody) {
    checkVertexRows(file, body);
    yield* readRecords(job, source, body.offset, stride, vertex.count);
    body.skip(vertex.count * stride);
    return;
  }

  const batch = Math.ceil(BATCH_BYTES / stride);
  const bytes = new Uint8Array(Math.min(batch, vertex.count) * stride);
  const view = dataViewOf(bytes);
  const limits = slots.map((slot) => scalarLimits(slot?.type ?? 'float64'));
  for (let first = 0; first < vertex.count; first += batch) {
    const end = Math.min(vertex.count, first + batch);
    await readRows(job, body, vertex, [first, end], (row) => {
      for (let p = 0; p < slots.length; p++) {
        const { type, lengthType } = vertex.properties[p];
        const slot = slots[p];
        if (!slot) {
          skipProperty(body, type, lengthType);
          continue;
        }
        const value = body.value(type);
        if (value < limits[p][0] || value > limits[p][1])
          throw body.error(`${value} is out of range for "${slot.name}"`);
        writeScalar(view, (row - first) * stride + slot.offset, slot.type, value);
      }
    });
    yield { bytes, count: end - first };
  }
}

async function readVertices(file: PlyFile, points: RawMesh['points'], columns: Column[]): Promise<void> {
  const { layout } = file;
  let first = 0;
  for await (const records of vertexRecords(file)) {
    extractInto(bytesOf(points), first, records, layout.stride, layout.coordinates);
    for (const [index, field] of layout.fields.entries())
      extractInto(columns[index].bytes, first, records, layout.stride, field);
    first += records.count;
  }
}
