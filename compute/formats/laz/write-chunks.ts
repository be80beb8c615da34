// The parts of a file that LAZ and COPC share: the record that describes the compression, the chunks and their table.

import type { Job } from '../../core/job.ts';
import { bytesOf, dataViewOf, MEGABYTE } from '../../core/scalars.ts';
import { type BlobRef, getBlob } from '../../core/store.ts';
import { inOrder, workersFor } from '../../parallel/tasks.ts';
import { type ByteSink, joinBytes } from '../io/files.ts';
import type { LasPlan } from '../las/plan-las.ts';
import { FIRST_EXTENDED_FORMAT, POINT_FORMATS } from '../las/point-formats.ts';
import { encodeVariableRecord } from '../las/variable-records.ts';
import {
  CHUNK_SIZE_AT,
  encodeChunkTable,
  ITEM_COUNT_AT,
  ITEMS_AT,
  LASZIP_USER,
  type LazChunk,
  VARIABLE_CHUNKS,
} from './chunk-table.ts';
import type { PlainRun } from './encode-run.ts';
import { ENCODE_LAZ } from './tasks.ts';

const LASZIP_ID = 22204;
const ITEM = { bytes: 0, core: 6, time: 7, color: 8, core14: 10, color14: 11, colorInfrared14: 12, bytes14: 14 };
/** The release of LASzip whose format this is. */
const FORMAT_VERSION = [3, 4];
const [VERSION_AT, SPECIAL_RECORDS_AT] = [4, 16];
const RUN_BYTES = 4 * MEGABYTE;
const BYTES_PER_WORKER = 40e6;
/** Fewer bytes of records are compressed in less time than threads take to start and warm up. */
const SHARED_BYTES = 16 * MEGABYTE;

export function encodeLaszipRecord({ pointFormat, stride }: LasPlan, chunkPoints: number): Uint8Array {
  const isLayered = pointFormat >= FIRST_EXTENDED_FORMAT;
  const extraBytes = stride - POINT_FORMATS[pointFormat].bytes;
  const sizes = isLayered
    ? [
        [ITEM.core14, 30],
        [ITEM.color14, pointFormat === 7 ? 6 : 0],
        [ITEM.colorInfrared14, pointFormat === 8 ? 8 : 0],
        [ITEM.bytes14, extraBytes],
      ]
    : [
        [ITEM.core, 20],
        [ITEM.time, pointFormat & 1 ? 8 : 0],
        [ITEM.color, pointFormat & 2 ? 6 : 0],
        [ITEM.bytes, extraBytes],
      ];
  // The compressor's number and its items' version happen to be the same.
  const scheme = isLayered ? 3 : 2;
  const items = sizes.filter(([, bytes]) => bytes > 0).map((item) => [...item, scheme]);
  const payload = joinBytes([new Uint8Array(ITEMS_AT), bytesOf(Uint16Array.from(items.flat()))]);
  const view = dataViewOf(payload);
  view.setUint16(0, scheme, true);
  payload.set(FORMAT_VERSION, VERSION_AT);
  view.setUint32(CHUNK_SIZE_AT, chunkPoints, true);
  payload.fill(255, SPECIAL_RECORDS_AT, ITEM_COUNT_AT);
  view.setUint16(ITEM_COUNT_AT, items.length, true);
  return encodeVariableRecord(LASZIP_USER, LASZIP_ID, payload);
}

export interface ChunkSource {
  /** The records of each chunk. These blobs are removed. */
  blobs: AsyncIterable<BlobRef>;
  chunkPoints: number;
  pointCount: number;
}

/** Appends the compressed points to a sink that has `start` bytes, and says where each chunk went and where all ends. */
export async function writeChunks(
  job: Job,
  sink: ByteSink,
  start: number,
  { pointFormat, stride }: LasPlan,
  { blobs, chunkPoints, pointCount }: ChunkSource,
): Promise<{ chunks: LazChunk[]; end: number }> {
  async function* runs(): AsyncGenerator<PlainRun> {
    let chunks: BlobRef[] = [];
    for await (const blob of blobs) {
      chunks.push(blob);
      if (chunks.reduce((sum, { bytes }) => sum + bytes, 0) < RUN_BYTES) continue;
      yield { chunks, pointFormat, stride };
      chunks = [];
    }
    if (chunks.length > 0) yield { chunks, pointFormat, stride };
  }
  const tablePlace = new BigInt64Array(1);
  await sink.append(bytesOf(tablePlace));
  const chunks: LazChunk[] = [];
  let [offset, first] = [start + tablePlace.byteLength, 0];
  const workers = pointCount * stride > SHARED_BYTES ? workersFor(job, BYTES_PER_WORKER) : 1;
  for await (const { compressed, sizes } of inOrder(job, ENCODE_LAZ, runs(), workers)) {
    await sink.append(await getBlob(job.store, compressed, Uint8Array));
    await job.store.remove(compressed.blob);
    for (const size of sizes) {
      chunks.push({ ...size, offset, first });
      first += size.count;
      offset += size.bytes;
    }
  }
  const table = await encodeChunkTable(chunks, chunkPoints === VARIABLE_CHUNKS);
  await sink.append(table);
  await sink.patch(start, bytesOf(BigInt64Array.of(BigInt(offset))));
  return { chunks, end: offset + table.length };
}
