import type { Job } from '../../core/job.ts';
import { Bucket, bucketCapacity } from '../../geometry/cloud/bucket.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { Reusable } from '../../geometry/cloud/reusable.ts';
import type { Records } from '../../geometry/records.ts';
import { inOrder, workersFor } from '../../parallel/tasks.ts';
import { bucketsOf, PACK_BUCKETS, type PackRequest } from './pack-buckets.ts';
import type { OutputField } from './pack-records.ts';

const BYTES_PER_WORKER = 40e6;
const BATCH_BYTES = 2 ** 21;

/** Yields a cloud's records in the order of its source file, in constant memory. Batches share one buffer. */
export async function* recordsInSourceOrder(
  job: Job,
  cloud: CloudData,
  stride: number,
  outputs: readonly OutputField[],
): AsyncGenerator<Records> {
  await job.store.needRoom(cloud.pointCount * (stride + 4));
  const buckets = await packIntoBuckets(job, cloud, stride, outputs);
  const span = bucketCapacity(stride);
  const step = Math.ceil(BATCH_BYTES / stride);
  const [sorted, indices] = [new Reusable(Uint8Array), new Reusable(Uint32Array)];
  for (const [index, bucket] of buckets.entries()) {
    const { count } = bucket;
    const places = toRanks(await bucket.readSourceIndices(0, indices.take(count)), index * span, span);
    const bytes = sorted.take(count * stride);
    await bucket.readInto(0, places, bytes);
    await bucket.remove();
    for (let at = 0; at < count; at += step) {
      yield { bytes: bytes.subarray(at * stride, (at + step) * stride), count: Math.min(step, count - at) };
      await job.advance('Writing', 0.5 + (index + at / count) / buckets.length / 2);
    }
  }
}

async function packIntoBuckets(
  job: Job,
  cloud: CloudData,
  stride: number,
  outputs: readonly OutputField[],
): Promise<Bucket[]> {
  const { store } = job;
  const span = bucketCapacity(stride);
  const run = Math.ceil(span / 4);
  const buckets: Bucket[] = [];
  // Counting first gives each run its own room in every bucket, so that runs can be packed at the same time.
  async function* requests(): AsyncGenerator<PackRequest> {
    const room = new Reusable(Uint32Array);
    for (let first = 0; first < cloud.pointCount; first += run) {
      const indices = room.take(Math.min(run, cloud.pointCount - first));
      await store.read(cloud.sourceIndices.blob, 4 * first, indices);
      const counts = countsOf(bucketsOf(indices, span, indices));
      while (buckets.length < counts.length) buckets.push(await Bucket.create(store, stride));
      const starts = buckets.map(({ stored }) => ({ ...stored }));
      for (const [index, count] of counts.entries()) buckets[index].stored.count += count;
      yield { outputs, sourceIndices: cloud.sourceIndices.blob, first, count: indices.length, buckets: starts };
    }
  }
  let done = 0;
  const workers = cloud.pointCount > span ? workersFor(job, BYTES_PER_WORKER) : 1;
  for await (const _ of inOrder(job, PACK_BUCKETS, requests(), workers))
    await job.advance('Writing', (done++ * run) / cloud.pointCount / 2);
  return buckets;
}

function countsOf(buckets: Uint32Array): number[] {
  const counts: number[] = [];
  for (let start = 0, end = 1; start < buckets.length; start = end++) {
    const bucket = buckets[start];
    while (end < buckets.length && buckets[end] === bucket) end++;
    while (counts.length <= bucket) counts.push(0);
    counts[bucket] += end - start;
  }
  return counts;
}

/** Replaces distinct values in [least, least + span) by their places in ascending order. Dropped points leave gaps. */
function toRanks(values: Uint32Array, least: number, span: number): Uint32Array {
  for (let i = 0; i < values.length; i++) values[i] -= least;
  if (values.length === span || values.length === 0) return values;
  const ranks = new Uint32Array(span + 1);
  for (let i = 0; i < values.length; i++) ranks[values[i] + 1] = 1;
  for (let slot = 1; slot < span; slot++) ranks[slot] += ranks[slot - 1];
  for (let i = 0; i < values.length; i++) values[i] = ranks[values[i]];
  return values;
}
