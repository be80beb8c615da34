import type { Job } from '../../core/job.ts';
import type { StoreTask } from '../../parallel/tasks.ts';
import { type Bounds, unionOf } from '../bounds.ts';
import { decodeCoordinates, type RecordLayout } from '../records.ts';
import { scatterWords } from '../reorder.ts';
import { boundsOfRun } from './bounds-of-run.ts';
import {
  Bucket,
  bucketCapacity,
  type IndexedRecords,
  RecordBuffer,
  runOfRecords,
  type StoredBucket,
} from './bucket.ts';
import { BucketSorter } from './bucket-sorter.ts';
import { cutChunks } from './cut-chunks.ts';
import { type CloudPart, type CloudTarget, PartWriter } from './part-writer.ts';
import { Reusable, Spare } from './reusable.ts';

export interface BucketRequest {
  bucket: StoredBucket;
  target: CloudTarget;
  /** The cloud's number for the bucket's first point. */
  first: number;
  /** Of the indexing, so far. */
  fraction: number;
}

/** Cuts a bucket into chunks, writes their columns, and removes it. */
export const CHUNK_BUCKET: StoreTask<BucketRequest, CloudPart> = {
  name: 'chunk-bucket',
  load: async () => (job, request) => spare.use((rooms) => chunkBucket(job, request, rooms)),
};

class Rooms {
  readonly sorter = new BucketSorter();
  readonly sorted = new RecordBuffer();
  readonly points = new Reusable(Float64Array);
  readonly places = new Reusable(Uint32Array);
  readonly sourceIndices = new Reusable(Uint32Array);
}

const spare = new Spare(() => new Rooms());

async function chunkBucket(
  job: Job,
  { bucket: stored, target, first, fraction }: BucketRequest,
  rooms: Rooms,
): Promise<CloudPart> {
  const bucket = new Bucket(job.store, stored);
  const writer = new PartWriter(job.store, target, first);
  const capacity = bucketCapacity(bucket.stride);
  for (let done = 0; done < bucket.count; done += capacity) {
    for (const records of await chunksOf(bucket, done, Math.min(capacity, bucket.count - done), target.layout, rooms)) {
      await writer.addChunk(records);
      await job.advance('Indexing', fraction);
    }
  }
  await bucket.remove();
  return writer.part;
}

/** Reads the records twice, for their coordinates and then into their places, which is quicker than holding them. */
async function chunksOf(
  bucket: Bucket,
  first: number,
  count: number,
  layout: RecordLayout,
  rooms: Rooms,
): Promise<IndexedRecords[]> {
  const points = rooms.points.take(3 * count);
  const boxes: Bounds[] = [];
  await bucket.forEachPiece(first, count, (piece, done) =>
    boxes.push(boundsOfRun(decodeCoordinates(piece, layout, points.subarray(3 * done)), 0, piece.count)),
  );
  const [sorted, places] = [rooms.sorted.take(count, bucket.stride), rooms.places.take(count)];
  let next = 0;
  const chunks = cutChunks(points, unionOf(boxes), rooms.sorter).map((order) => {
    invert(order, next, places);
    next += order.length;
    return runOfRecords(sorted, bucket.stride, next - order.length, order.length);
  });
  await bucket.readInto(first, places, sorted.bytes);
  scatterWords(await bucket.readSourceIndices(first, rooms.sourceIndices.take(count)), places, sorted.sourceIndices);
  return chunks;
}

function invert(order: Uint32Array, first: number, places: Uint32Array): void {
  for (let i = 0; i < order.length; i++) places[order[i]] = first + i;
}
