import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { pieceSize } from '../../geometry/cloud/bucket.ts';
import { type IndexOptions, indexCloud, type RecordSource } from '../../geometry/cloud/build-cloud.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { samplerOfRuns } from '../../geometry/cloud/fit-regions.ts';
import { PARTITION_FILE } from '../../geometry/cloud/index-cloud.loop.ts';
import type { RecordLayout, Records } from '../../geometry/records.ts';
import { parallelFor } from '../../parallel/parallel-for.ts';
import { type ByteSource, readRange, sourceFrom } from './files.ts';

export const BATCH_BYTES = 2 * MEGABYTE;

/** Reads `count` fixed-size records from byte `start`, in batches that share one buffer. */
export async function* readRecords(
  job: Job,
  source: ByteSource,
  start: number,
  stride: number,
  count: number,
): AsyncGenerator<Records> {
  const batch = Math.min(count, Math.ceil(BATCH_BYTES / stride));
  const buffer = new Uint8Array(batch * stride);
  for (let first = 0; first < count; first += batch) {
    await job.advance('Reading', (start + first * stride) / source.size);
    const bytes = buffer.subarray(0, Math.min(batch, count - first) * stride);
    await source.read(start + first * stride, bytes);
    yield { bytes, count: bytes.length / stride };
  }
}

/** A cloud of the `count` records from byte `start`. They can be sampled where they lie, which saves a pass. */
export function buildCloudFromFile(
  job: Job,
  layout: RecordLayout,
  source: ByteSource,
  start: number,
  count: number,
  options?: IndexOptions,
): Promise<CloudData> {
  const { stride } = layout;
  const file = sourceFrom(source, start);
  const sample = samplerOfRuns(count, async (first, length) => ({
    bytes: await readRange(file, first * stride, length * stride),
    count: length,
  }));
  const partition: RecordSource['partition'] = async (args) => {
    const [threads, grain] = [args.site.rooms.length, pieceSize(stride, args.buckets.blobs.length)];
    const loop = { stage: 'Reading', threads, grain, usesStore: true, file };
    return { count, pieces: await parallelFor(job, PARTITION_FILE, count, args, loop) };
  };
  return indexCloud(job, layout, { count, sample, file, partition }, options);
}
