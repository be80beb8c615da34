import type { Job } from '../../core/job.ts';
import { Bucket, bucketCapacity, partition, RecordBuffer, type StoredBucket } from '../../geometry/cloud/bucket.ts';
import { Reusable, Spare } from '../../geometry/cloud/reusable.ts';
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
export const PACK_BUCKETS: StoreTask<PackRequest, null> = {
  name: 'pack-buckets',
  load: async () => (job, request) => spare.use((rooms) => packBuckets(job, request, rooms)),
};

class Rooms {
  readonly packed = new RecordBuffer();
  readonly partitioned = new RecordBuffer();
  readonly column = new Reusable(Uint8Array);
  readonly destinations = new Reusable(Uint32Array);
}

const spare = new Spare(() => new Rooms());

async function packBuckets({ store }: Job, request: PackRequest, rooms: Rooms): Promise<null> {
  const buckets = request.buckets.map((stored) => new Bucket(store, stored));
  const { stride } = buckets[0];
  const span = bucketCapacity(stride);
  const step = Math.ceil(span / STEPS_PER_BUCKET);
  const { packed, partitioned, column, destinations } = rooms;
  for (let first = request.first, end = first + request.count; first < end; first += step) {
    const records = packed.take(Math.min(step, end - first), stride);
    await packRecords(store, request.outputs, first, records, stride, column);
    await store.read(request.sourceIndices, 4 * first, records.sourceIndices);
    await partition(
      records,
      bucketsOf(records.sourceIndices, span, destinations.take(records.count)),
      buckets,
      partitioned,
    );
  }
  return null;
}

export function bucketsOf(sourceIndices: Uint32Array, span: number, buckets: Uint32Array): Uint32Array {
  // Neighbours mostly share a bucket, and a division is slow.
  for (let i = 0, bucket = 0, start = 0; i < buckets.length; i++) {
    const index = sourceIndices[i];
    if (index < start || index - start >= span) {
      bucket = Math.floor(index / span);
      start = bucket * span;
    }
    buckets[i] = bucket;
  }
  return buckets;
}
