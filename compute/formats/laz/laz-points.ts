import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { dataViewOf } from '../../core/scalars.ts';
import { BlobWriter } from '../../core/store.ts';
import type { Records } from '../../geometry/records.ts';
import { inOrder, workersFor } from '../../parallel/tasks.ts';
import { type ByteSource, readRange } from '../io/files.ts';
import { BATCH_BYTES } from '../io/record-stream.ts';
import { spacedRecords, spreadRuns } from '../io/spread.ts';
import type { LasHeader } from '../las/header.ts';
import { FIRST_EXTENDED_FORMAT, POINT_FORMATS } from '../las/point-formats.ts';
import { ChunkDecoder } from './chunk-decoder.ts';
import type { LazChunk } from './chunk-table.ts';
import type { LazRun } from './decode-run.ts';
import { DECODE_LAZ } from './tasks.ts';

const RUN_POINTS = 200_000;
const BYTES_PER_WORKER = 60e6;
/** A file with a larger chunk is decoded on one thread, which can report progress within it. */
const MAX_SHARED_CHUNK = 2_000_000;
const [PREVIEWED_CHUNKS, SAMPLED_CHUNKS] = [256, 1024];
/** Of the points that are decoded for a preview, one in this many is kept, so that each run reaches further. */
const PREVIEW_THINNING = 2;
/** For formats 6, 7 and 8. Each extra byte adds one. */
const LAYER_COUNTS = [9, 10, 11];

export async function* lazRecords(
  job: Job,
  source: ByteSource,
  header: LasHeader,
  chunks: LazChunk[],
): AsyncGenerator<Records> {
  const { pointFormat, stride } = header;
  const workers = Math.min(job.pool?.size ?? 1, workersFor(job, BYTES_PER_WORKER));
  if (workers > 1 && header.pointCount > 2 * RUN_POINTS && chunks.every(({ count }) => count <= MAX_SHARED_CHUNK)) {
    yield* decodedByWorkers(job, source, header, chunks, workers);
    return;
  }
  const decoder = await ChunkDecoder.create(pointFormat, stride);
  for (const chunk of chunks) {
    await checkLayers(source, header, chunk);
    for await (const bytes of decoder.decode(source, chunk, chunk.count, Math.ceil(BATCH_BYTES / stride))) {
      await job.advance('Reading', chunk.offset / source.size);
      yield { bytes, count: bytes.length / stride };
    }
  }
}

async function* decodedByWorkers(
  job: Job,
  source: ByteSource,
  header: LasHeader,
  chunks: LazChunk[],
  workers: number,
): AsyncGenerator<Records> {
  const { store } = job;
  const { pointFormat, stride, pointCount } = header;
  async function* runs(): AsyncGenerator<LazRun> {
    for (let next = 0; next < chunks.length; ) {
      const [writer, copied] = [await BlobWriter.create(store), [] as LazChunk[]];
      for (let points = 0; next < chunks.length && points < RUN_POINTS; points += chunks[next++].count) {
        const chunk = chunks[next];
        await checkLayers(source, header, chunk);
        copied.push({ ...chunk, offset: writer.ref.bytes });
        await writer.append(await readRange(source, chunk.offset, chunk.bytes));
      }
      yield { compressed: writer.ref, chunks: copied, pointFormat, stride };
    }
  }
  const buffer = new Uint8Array(stride * Math.ceil(BATCH_BYTES / stride));
  let done = 0;
  for await (const decoded of inOrder(job, DECODE_LAZ, runs(), workers)) {
    for (let offset = 0; offset < decoded.bytes; offset += buffer.length) {
      await job.advance('Reading', done / pointCount);
      const bytes = buffer.subarray(0, decoded.bytes - offset);
      await store.read(decoded.blob, offset, bytes);
      done += bytes.length / stride;
      yield { bytes, count: bytes.length / stride };
    }
    await store.remove(decoded.blob);
  }
}

/** A chunk can only be decoded from its start, so these are the first points of chunks all over the file. */
export async function* spreadLazRecords(
  source: ByteSource,
  header: LasHeader,
  chunks: LazChunk[],
  wanted: number,
): AsyncGenerator<Records> {
  const { pointFormat, stride } = header;
  const decoder = await ChunkDecoder.create(pointFormat, stride);
  for (const run of spreadRuns(wanted, Math.min(PREVIEWED_CHUNKS, chunks.length))) {
    const chunk = chunks[Math.round(run.fraction * chunks.length)];
    const count = Math.min(chunk.count, (run.isHurried ? 1 : PREVIEW_THINNING) * run.quota);
    await checkLayers(source, header, chunk);
    for await (const bytes of decoder.decode(source, chunk, count, count)) {
      const records = spacedRecords({ bytes, count }, stride, run.quota);
      run.taken = records.count;
      yield records;
    }
  }
}

/** Like `spreadLazRecords`, but in the file's order, in proportion to the chunks' sizes, and the same at any speed. */
export async function* sampleLazRecords(
  source: ByteSource,
  header: LasHeader,
  chunks: LazChunk[],
  wanted: number,
): AsyncGenerator<Records> {
  const decoder = await ChunkDecoder.create(header.pointFormat, header.stride);
  const step = header.pointCount / SAMPLED_CHUNKS;
  let [passed, taken] = [0, 0];
  for (const chunk of chunks) {
    passed += chunk.count;
    const steps = Math.round(passed / step) - taken;
    const count = Math.min(chunk.count, Math.round((steps * wanted) / SAMPLED_CHUNKS));
    if (count === 0) continue;
    taken += steps;
    await checkLayers(source, header, chunk);
    for await (const bytes of decoder.decode(source, chunk, count, count)) yield { bytes, count };
  }
}

/** The decoder believes the sizes that a chunk gives for its layers, and would set that much memory aside. */
async function checkLayers(source: ByteSource, { pointFormat, stride }: LasHeader, chunk: LazChunk): Promise<void> {
  if (pointFormat < FIRST_EXTENDED_FORMAT) return;
  const layers = LAYER_COUNTS[pointFormat - FIRST_EXTENDED_FORMAT] + stride - POINT_FORMATS[pointFormat].bytes;
  const sizes = new Uint8Array(4 * layers);
  let total = stride + 4 + sizes.length;
  if (total <= chunk.bytes) await source.read(chunk.offset + stride + 4, sizes);
  for (let layer = 0; layer < layers; layer++) total += dataViewOf(sizes).getUint32(4 * layer, true);
  if (total > chunk.bytes) throw new InputError('the compressed points are damaged');
}
