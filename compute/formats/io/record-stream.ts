import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { buildCloud, samplerOfRuns } from '../../geometry/cloud/build-cloud.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import type { RecordLayout, Records } from '../../geometry/records.ts';
import { type ByteSource, readRange } from './files.ts';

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
): Promise<CloudData> {
  const { stride } = layout;
  return buildCloud(job, layout, readRecords(job, source, start, stride, count), {
    count,
    sample: samplerOfRuns(count, async (first, length) => ({
      bytes: await readRange(source, start + first * stride, length * stride),
      count: length,
    })),
  });
}
