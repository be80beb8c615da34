import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { dataViewOf } from '../../core/scalars.ts';
import type { Records } from '../../geometry/records.ts';
import type { ByteSource } from '../io/files.ts';
import { BATCH_BYTES } from '../io/record-stream.ts';
import { spreadRuns, thinned } from '../io/spread.ts';
import type { LasHeader } from '../las/header.ts';
import { FIRST_EXTENDED_FORMAT, POINT_FORMATS } from '../las/point-formats.ts';
import { ChunkDecoder } from './chunk-decoder.ts';
import type { LazChunk } from './chunk-table.ts';

const GLIMPSED_CHUNKS = 256;
/** Of the points that are decoded for a glimpse, one in this many is kept, so that each run reaches further. */
const GLIMPSE_THINNING = 2;
/** For formats 6, 7 and 8. Each extra byte adds one. */
const LAYER_COUNTS = [9, 10, 11];

export async function* lazRecords(
  job: Job,
  source: ByteSource,
  header: LasHeader,
  chunks: LazChunk[],
): AsyncGenerator<Records> {
  const { pointFormat, stride } = header;
  const decoder = await ChunkDecoder.create(pointFormat, stride);
  for (const chunk of chunks) {
    await checkLayers(source, header, chunk);
    for await (const bytes of decoder.decode(source, chunk, chunk.count, Math.ceil(BATCH_BYTES / stride))) {
      await job.advance('Reading', chunk.offset / source.size);
      yield { bytes, count: bytes.length / stride };
    }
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
  for (const run of spreadRuns(wanted, Math.min(GLIMPSED_CHUNKS, chunks.length))) {
    const chunk = chunks[Math.round(run.fraction * chunks.length)];
    const count = Math.min(chunk.count, (run.isHurried ? 1 : GLIMPSE_THINNING) * run.quota);
    await checkLayers(source, header, chunk);
    for await (const bytes of decoder.decode(source, chunk, count, count)) {
      const records = thinned({ bytes, count }, stride, run.quota);
      run.taken = records.count;
      yield records;
    }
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
