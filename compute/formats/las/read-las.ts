import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { getBlob, putBlob, type StoreReader } from '../../core/store.ts';
import { counted, grouped } from '../../core/wording.ts';
import { buildCloud, checkCloudSize } from '../../geometry/cloud/build-cloud.ts';
import type { CloudData, LasMetadata } from '../../geometry/cloud/cloud.ts';
import type { Units } from '../../geometry/layer.ts';
import type { CoordinateField } from '../../geometry/records.ts';
import { type ByteSource, cutShort, readRange } from '../io/files.ts';
import { readRecords } from '../io/record-stream.ts';
import { extraFields } from './extra-bytes.ts';
import { HEADER_BYTES, type LasHeader, parseLasHeader } from './header.ts';
import { POINT_FORMATS } from './point-formats.ts';
import { parseVariableRecords, unitsOfRecords } from './variable-records.ts';

const MAX_METADATA_BYTES = 64 * MEGABYTE;

export function coordinateField({ scale, offset }: Pick<LasHeader, 'scale' | 'offset'>): CoordinateField {
  return { name: 'position', type: 'int32', components: 3, offsets: [0, 4, 8], scaling: { scale, offset } };
}

export async function readLas(job: Job, source: ByteSource): Promise<CloudData> {
  const header = parseLasHeader(await readRange(source, 0, HEADER_BYTES));
  const { pointOffset, pointCount, pointFormat, stride } = header;
  if (pointOffset > source.size) throw cutShort('it ends before its first point');
  if (pointOffset > MAX_METADATA_BYTES) {
    throw new InputError(`the LAS header's records take over ${MAX_METADATA_BYTES / MEGABYTE} MB, which is the limit`);
  }
  const present = Math.floor((source.size - pointOffset) / stride);
  if (pointCount > present) {
    throw cutShort(`its header promises ${counted(pointCount, 'point')}, but it holds ${grouped(present)}`);
  }
  checkCloudSize(pointCount);

  const head = await readRange(source, 0, pointOffset);
  const extras = extraFields(parseVariableRecords(head, header), pointFormat, stride);
  const layout = {
    stride,
    coordinates: coordinateField(header),
    fields: [...POINT_FORMATS[pointFormat].fields, ...extras],
  };
  const cloud = await buildCloud(job, layout, readRecords(job, source, pointOffset, stride, pointCount));
  const tail = await readTail(job, source, header);
  return { ...cloud, las: { head: await putBlob(job.store, head), tail: await putBlob(job.store, tail) } };
}

async function readTail(job: Job, source: ByteSource, header: LasHeader): Promise<Uint8Array> {
  const pointsEnd = header.pointOffset + header.pointCount * header.stride;
  const start = header.extendedRecordOffset;
  if (start >= pointsEnd && source.size - start <= MAX_METADATA_BYTES) return readRange(source, start, source.size);
  if (source.size - pointsEnd >= header.stride)
    job.warn(`ignored ${counted(source.size - pointsEnd, 'byte')} after the last point`);
  return new Uint8Array(0);
}

export async function unitsOfLas(store: StoreReader, las: LasMetadata): Promise<Units> {
  const head = await getBlob(store, las.head, Uint8Array);
  return unitsOfRecords(parseVariableRecords(head, parseLasHeader(head)));
}
