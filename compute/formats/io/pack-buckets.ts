import type { Job } from '../../core/job.ts';
import { Bucket, bucketCapacity, partition, RecordBuffer, type StoredBucket } from '../../geometry/cloud/bucket.ts';
import type { StoreTask } from '../../parallel/tasks.ts';
import { type OutputField, packRecords } from './pack-records.ts';

export interface PackRequest {
  outputs: readonly OutputField[];
  /** The blob of the cloud's source indices. */
  sourceIndices: string;
  first: number;
  count: number;
  /** Bucket `n` takes the points from source index `n * bucketCapacity`. Each count is where this run's records start. */
  buckets: StoredBucket[];
}

const STEPS_PER_BUCKET = 16;

/** Makes the records of a run of a cloud's points, and partitions them by their places in the source file. */
export const PACK_BUCKETS: StoreTask<PackRequest, null> = { name: 'pack-buckets', load: async () => packBuckets };

async function packBuckets({ store }: Job, request: PackRequest): Promise<null> {
  const buckets = request.buckets.map((stored) => new Bucket(store, stored));
  const { stride } = buckets[0];
  const span = bucketCapacity(stride);
  const step = Math.ceil(span / STEPS_PER_BUCKET);
  const [packed, partitioned] = [new RecordBuffer(), new RecordBuffer()];
  for (let first = request.first, end = first + request.count; first < end; first += step) {
    const records = packed.take(Math.min(step, end - first), stride);
    await packRecords(store, request.outputs, first, records, stride);
    await store.read(request.sourceIndices, 4 * first, records.sourceIndices);
    await partition(records, bucketsOf(records.sourceIndices, span), buckets, partitioned);
  }
  return null;
}

export function bucketsOf(sourceIndices: Uint32Array, span: number): Uint32Array {
  const buckets = new Uint32Array(sourceIndices.length);
  for (let i = 0; i < buckets.length; i++) buckets[i] = sourceIndices[i] / span;
  return buckets;
}
