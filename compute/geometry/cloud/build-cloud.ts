import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { isFloat } from '../../core/scalars.ts';
import { counted, grouped } from '../../core/wording.ts';
import { inOrder, workersFor } from '../../parallel/tasks.ts';
import { elementBytes } from '../attribute.ts';
import { MAX_COORDINATE } from '../build-mesh.ts';
import { decodeCoordinates, fillSequence, type RecordLayout, type Records, sequence } from '../records.ts';
import { Bucket, bucketCapacity, gatherRecords, type IndexedRecords, partition, RecordBuffer } from './bucket.ts';
import { type BucketRequest, CHUNK_BUCKET } from './chunk-bucket.ts';
import { type CloudData, MAX_CLOUD_POINTS } from './cloud.ts';
import { CloudWriter } from './cloud-writer.ts';
import { Reusable } from './reusable.ts';
import { SplitTree } from './split-tree.ts';

const BYTES_PER_WORKER = 150e6;
const MAX_SPLIT_DEPTH = 8;
const SAMPLE_POINTS = 8192;
const SAMPLE_RUN_POINTS = 8;
/** Regions are aimed this far under a bucket's capacity, since a sample only estimates their size. */
const REGION_FILL = 0.8;

export function checkCloudSize(count: number): void {
  if (count > MAX_CLOUD_POINTS) {
    throw new InputError(`the cloud has more than ${grouped(MAX_CLOUD_POINTS)} points, which is the limit`);
  }
}

/** Gives about `wanted` records from all over the source. */
export type RecordSampler = (wanted: number) => Batches;

/** For `count` records of which any run can be read. */
export function samplerOfRuns(count: number, read: (first: number, count: number) => Promise<Records>): RecordSampler {
  return async function* (wanted) {
    const runs = wanted / SAMPLE_RUN_POINTS;
    const spacing = Math.max(0, count - SAMPLE_RUN_POINTS) / runs;
    for (let run = 0; run < runs; run++) yield await read(Math.floor(run * spacing), SAMPLE_RUN_POINTS);
  };
}

/** What a reader knows before it starts. */
export interface Forecast {
  /** About how many records there will be, for checking the room on the disk. */
  count: number;
  /** Saves a pass, since the records can be partitioned as they come. */
  sample?: RecordSampler;
}

type Batches = AsyncIterable<Records> | Iterable<Records>;

/**
 * Sorts a stream of point records into chunks, in constant memory. The records are partitioned into regions
 * in scratch space until each fits in memory, and each region is cut into chunks.
 * A batch's bytes may be reused by its producer once the next is asked for.
 */
export async function buildCloud(
  job: Job,
  layout: RecordLayout,
  batches: Batches,
  forecast?: Forecast,
): Promise<CloudData> {
  const workers = Math.max(1, Math.min(job.pool?.size ?? 1, workersFor(job, BYTES_PER_WORKER)));
  if (forecast) await job.store.needRoom(roomToBuild(layout, forecast, workers));
  const capacity = bucketCapacity(layout.stride);
  if (forecast && forecast.count > capacity && workers > 1) job.pool?.warmUp?.(workers);
  const [loaded, gathered, points] = [new RecordBuffer(), new RecordBuffer(), new Reusable(Float64Array)];
  const nodes = new Reusable(Uint32Array);
  const pointsOf = (records: Records): Float64Array =>
    decodeCoordinates(records, layout, points.take(3 * records.count));
  const plan = async ({ count, sample }: Forecast): Promise<SplitTree> => {
    if (count <= capacity || !sample) return new SplitTree(new Float64Array(0), 0);
    const depth = Math.min(MAX_SPLIT_DEPTH, Math.ceil(Math.log2(count / (REGION_FILL * capacity))));
    return new SplitTree(await samplePoints(layout, sample), depth);
  };
  const partitionInto = async (tree: SplitTree, pieces: AsyncIterable<IndexedRecords>): Promise<Bucket[]> => {
    const regions = await Bucket.createMany(job.store, layout.stride, tree.regionCount);
    for await (const records of pieces) {
      if (regions.length === 1) await regions[0].append(records);
      else await partition(records, tree.regionsOf(pointsOf(records), nodes.take(records.count)), regions, gathered);
    }
    return regions;
  };

  const buckets = await partitionInto(await plan(forecast ?? { count: 0 }), indexed(job, layout, batches));
  const total = buckets.reduce((sum, { count }) => sum + count, 0);
  // The count is known only now, with the first bucket already on the disk.
  if (!forecast) await job.store.needRoom(roomToBuild(layout, { count: total }, workers) - total * (layout.stride + 4));
  const writer = await CloudWriter.create(job.store, layout);
  const toPartition = buckets.reduce((sum, { count }) => sum + (count > capacity ? count : 0), 0);
  let partitioned = 0;
  const fraction = (): number => (Math.min(partitioned, toPartition) + writer.pointCount) / (toPartition + total || 1);
  const advance = (): Promise<void> => job.advance('Indexing', fraction());

  async function* piecesOf(bucket: Bucket): AsyncGenerator<IndexedRecords> {
    const step = Math.ceil(capacity / 8);
    for (let first = 0; first < bucket.count; first += step) {
      yield await bucket.read(first, step, loaded);
      partitioned += step;
      await advance();
    }
  }

  async function* divided(bucket: Bucket): AsyncGenerator<Bucket> {
    if (bucket.count <= capacity) {
      yield bucket;
      return;
    }
    const sample = samplerOfRuns(bucket.count, (first, count) => bucket.read(first, count));
    const tree = await plan({ count: bucket.count, sample });
    const regions = await partitionInto(tree, piecesOf(bucket));
    await bucket.remove();
    // A region that took every point is mostly one repeated point, and no plane will divide it.
    for (const region of regions) yield* region.count === bucket.count ? [region] : divided(region);
  }

  async function* requests(): AsyncGenerator<BucketRequest> {
    let first = 0;
    for (const bucket of buckets) {
      for await (const { stored } of divided(bucket)) {
        yield { bucket: stored, target: writer.target, first, fraction: fraction() };
        first += stored.count;
      }
    }
  }

  for await (const part of inOrder(job, CHUNK_BUCKET, requests(), total > capacity ? workers : 1)) {
    await writer.add(part);
    await advance();
  }
  return writer.finish();
}

/** The most that is on the disk at once: the finished columns, or the buckets that are being partitioned. */
function roomToBuild(
  { stride, coordinates, fields }: RecordLayout,
  { count, sample }: Forecast,
  workers: number,
): number {
  const finished = [coordinates, ...fields].reduce((sum, field) => sum + elementBytes(field), 16);
  const bucketed = stride + 4;
  const inMemory = Math.min(count, workers * bucketCapacity(stride)) * bucketed;
  return count * Math.max(finished, sample ? bucketed : 2 * bucketed) + inMemory;
}

async function* indexed(job: Job, layout: RecordLayout, batches: Batches): AsyncGenerator<IndexedRecords> {
  const [room, indices] = [new Reusable(Float64Array), new Reusable(Uint32Array)];
  let [read, kept] = [0, 0];
  for await (const batch of batches) {
    checkCloudSize(read + batch.count);
    const records = withFiniteCoordinates(
      { ...batch, sourceIndices: fillSequence(indices.take(batch.count), read) },
      layout,
      room,
    );
    read += batch.count;
    kept += records.count;
    yield records;
  }
  if (read > kept) job.warn(`dropped ${counted(read - kept, 'point')} with NaN or infinite coordinates`);
}

function withFiniteCoordinates(
  records: IndexedRecords,
  layout: RecordLayout,
  room = new Reusable(Float64Array),
): IndexedRecords {
  if (!isFloat(layout.coordinates.type)) return records;
  const points = decodeCoordinates(records, layout, room.take(3 * records.count));
  const finite = new Uint32Array(records.count);
  let count = 0;
  for (let i = 0; i < records.count; i++) {
    const size = Math.abs(points[3 * i]) + Math.abs(points[3 * i + 1]) + Math.abs(points[3 * i + 2]);
    if (size <= MAX_COORDINATE) finite[count++] = i;
  }
  return count === records.count ? records : gatherRecords(records, layout.stride, finite.subarray(0, count));
}

async function samplePoints(layout: RecordLayout, sample: RecordSampler): Promise<Float64Array> {
  const points: number[] = [];
  for await (const records of sample(SAMPLE_POINTS)) {
    const finite = withFiniteCoordinates({ ...records, sourceIndices: sequence(records.count) }, layout);
    for (const value of decodeCoordinates(finite, layout)) points.push(value);
  }
  return Float64Array.from(points);
}
