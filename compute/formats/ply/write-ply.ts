import type { Job } from '../../core/job.ts';
import { bytesOf, dataViewOf, isNumberType, type NumberType, readScalar } from '../../core/scalars.ts';
import { type Attribute, COLOR, fullBrightness } from '../../geometry/attribute.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { recordsInSourceOrder } from '../../geometry/cloud/source-order.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import { type Field, insertColumn, packFields, type Records } from '../../geometry/records.ts';
import type { Destination } from '../format.ts';
import { float32Loss, inRuns } from '../io/mesh-export.ts';
import { recordPacker } from '../io/pack-records.ts';
import { appendText, shortDecimal, vertexText } from '../text/write-text.ts';
import { PLY_TYPE_NAMES } from './header.ts';
import { propertyNames } from './vertex-layout.ts';

type PlyField = Field & { type: NumberType };

const FACE_BYTES = 13;

interface RowPlan {
  stride: number;
  position: PlyField;
  fields: PlyField[];
}

function planRows(job: Job, coordinateType: NumberType, attributes: Attribute[]): RowPlan {
  const formats = attributes.map((attribute) => ({
    name: attribute.name,
    components: attribute.components,
    type: plyType(job, attribute),
  }));
  const { fields, end } = packFields([{ name: 'position', type: coordinateType, components: 3 }, ...formats]);
  return { stride: end, position: fields[0], fields: fields.slice(1) };
}

function plyType(job: Job, attribute: Attribute): NumberType {
  const { name, type, scaling, range } = attribute;
  if (name === COLOR && type === 'uint16' && fullBrightness(attribute) === 255) return 'uint8';
  if (isNumberType(type)) return scaling ? 'float64' : type;
  if (Math.max(-range[0], range[1]) > Number.MAX_SAFE_INTEGER)
    job.warn(`PLY has no 64-bit integers, so ${name} is rounded`);
  return 'float64';
}

function headerText(
  { position, fields }: RowPlan,
  isText: boolean | undefined,
  vertices: number,
  faces?: number,
): string {
  const property = ({ type }: PlyField, name: string): string => `property ${PLY_TYPE_NAMES[type]} ${name}`;
  return [
    'ply',
    `format ${isText ? 'ascii' : 'binary_little_endian'} 1.0`,
    'comment Meshwright',
    `element vertex ${vertices}`,
    ...['x', 'y', 'z'].map((axis) => property(position, axis)),
    ...fields.flatMap((field) => propertyNames(field).map((name) => property(field, name))),
    ...(faces === undefined ? [] : [`element face ${faces}`, 'property list uchar int vertex_indices']),
    'end_header\n',
  ].join('\n');
}

/** A line for each record: what `prefix` gives, then the fields. */
function rowsText(
  { bytes, count }: Records,
  stride: number,
  fields: PlyField[],
  prefix?: (row: number) => string,
): string {
  const view = dataViewOf(bytes);
  let text = '';
  for (let row = 0; row < count; row++) {
    const words = prefix ? [prefix(row)] : [];
    for (const { type, offsets } of fields) {
      for (const offset of offsets) {
        const value = readScalar(view, row * stride + offset, type);
        words.push(type === 'float32' ? shortDecimal(value) : String(value));
      }
    }
    text += `${words.join(' ')}\n`;
  }
  return text;
}

export async function writePlyCloud(job: Job, cloud: CloudData, { sink, text }: Destination): Promise<void> {
  if (cloud.las) job.warn("PLY cannot hold the LAS header's records, such as the coordinate system; LAS can");
  const plan = planRows(job, cloud.coordinates.type === 'float32' ? 'float32' : 'float64', cloud.attributes);
  const fields = [plan.position, ...plan.fields];
  const outputs = [cloud.coordinates, ...cloud.attributes].map((attribute, index) => ({
    attribute,
    field: fields[index],
  }));
  await appendText(sink, headerText(plan, text, cloud.pointCount));
  for await (const records of recordsInSourceOrder(
    job,
    cloud,
    plan.stride,
    recordPacker(job.store, plan.stride, outputs),
  )) {
    await (text ? appendText(sink, rowsText(records, plan.stride, fields)) : sink.append(records.bytes));
  }
}

export async function writePlyMesh(job: Job, data: MeshData, { sink, text }: Destination): Promise<void> {
  const mesh = await loadMeshShape(job.store, data);
  const { positions, indices, origin } = mesh;
  const needsDoubles = float32Loss(mesh) > 0;
  const plan = planRows(job, needsDoubles ? 'float64' : 'float32', data.attributes);
  const pack = recordPacker(
    job.store,
    plan.stride,
    data.attributes.map((attribute, index) => ({ attribute, field: plan.fields[index] })),
  );
  await appendText(sink, headerText(plan, text, data.vertexCount, data.triangleCount));

  await inRuns(job, data.vertexCount, [0, 0.5], async (first, end) => {
    const records = { bytes: await pack(first, end - first), count: end - first };
    if (text) {
      return appendText(
        sink,
        rowsText(records, plan.stride, plan.fields, (row) => vertexText(positions, first + row, origin)),
      );
    }
    const points = new (needsDoubles ? Float64Array : Float32Array)(3 * records.count);
    for (let at = 0; at < points.length; at++) points[at] = origin[at % 3] + positions[3 * first + at];
    insertColumn(records, plan.stride, plan.position, bytesOf(points));
    return sink.append(records.bytes);
  });
  await inRuns(job, data.triangleCount, [0.5, 1], (first, end) => {
    const run = indices.subarray(3 * first, 3 * end);
    return text ? appendText(sink, facesText(run)) : sink.append(faceBytes(run));
  });
}

function facesText(indices: Uint32Array): string {
  let text = '';
  for (let at = 0; at < indices.length; at += 3) text += `3 ${indices[at]} ${indices[at + 1]} ${indices[at + 2]}\n`;
  return text;
}

function faceBytes(indices: Uint32Array): Uint8Array {
  const count = indices.length / 3;
  // Filling with threes gives every row its list length; the indices then overwrite the rest.
  const bytes = new Uint8Array(count * FACE_BYTES).fill(3);
  insertColumn(
    { bytes, count },
    FACE_BYTES,
    { name: 'corners', type: 'int32', components: 3, offsets: [1, 5, 9] },
    bytesOf(indices),
  );
  return bytes;
}
