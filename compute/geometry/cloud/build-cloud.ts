import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { LoopFile } from '../../core/pool.ts';
import { isFloat } from '../../core/scalars.ts';
import { blobsIn } from '../../core/store.ts';
import { counted, grouped } from '../../core/wording.ts';
import { type LoopOptions, parallelFor } from '../../parallel/parallel-for.ts';
import { elementBytes, type Scaling } from '../attribute.ts';
import { MAX_COORDINATE } from '../build-mesh.ts';
import { decodeCoordinates, plainField, type RecordLayout, type Records } from '../records.ts';
import {
  type Bucket,
  BucketReader,
  bucketCapacity,
  closeBuckets,
  openBuckets,
  pieceSize,
  type Run,
  TAG_BYTES,
} from './bucket.ts';
import { CHUNK_POINTS, type CloudData, MAX_CLOUD_POINTS, type PointOrder } from './cloud.ts';
import { cloudOfChunks, createTarget } from './cloud-writer.ts';
import { type Load, PARTITION_BUCKET, WRITE_CHUNKS } from './index-cloud.loop.ts';
import { type Partition, Partitioner } from './partitioner.ts';
import { SplitTree } from './split-tree.ts';
import { Room, threadsFor, Workspace } from './workspace.ts';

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

type Batches = AsyncIterable<Records> | Iterable<Records>;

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

/** Where a cloud's records come from. */
export interface RecordSource {
  /** About how many there will be, for checking the room on the disk. With a sampler it is exact. */
  count?: number;
  /** Saves a pass, since the records can be partitioned as they come. */
  sample?: RecordSampler;
  /** Holds them one after another from its start, if runs are left there. */
  file?: LoopFile;
  /** Gives them all to `Partitioner`s, and returns their number and each piece's runs, in order. */
  partition(partition: Partition): Promise<{ count: number; pieces: Run[][] }>;
}

export interface IndexOptions {
  pointOrder?: PointOrder;
  /** The coordinates are stored as steps of this grid, if they all lie on it. If not, the source is read twice. */
  grid?: Scaling;
}

/** `indexCloud` for a stream. A batch's bytes may be reused by its producer once the next is asked for. */
export function buildCloud(
  job: Job,
  layout: RecordLayout,
  batches: Batches,
  { count, ...options }: IndexOptions & Pick<RecordSource, 'count'> = {},
): Promise<CloudData> {
  return indexCloud(job, layout, { count, partition: (args) => partitionOfStream(job, args, batches) }, options);
}

export async function partitionOfStream(
  job: Job,
  args: Partition,
  batches: Batches,
): ReturnType<RecordSource['partition']> {
  const { stride } = args.layout;
  const partitioner = await Partitioner.start(job.store, args);
  const { room, piece, pieceSize } = partitioner;
  const pieces: Run[][] = [];
  let count = 0;
  for await (const batch of batches) {
    checkCloudSize(count + batch.count);
    for (let done = 0; done < batch.count; ) {
      const waiting = count % pieceSize;
      const taken = Math.min(pieceSize - waiting, batch.count - done);
      room
        .bytesAt(piece + waiting * stride, taken * stride)
        .set(batch.bytes.subarray(done * stride, (done + taken) * stride));
      done += taken;
      count += taken;
      if (count % pieceSize === 0) pieces.push(await partitioner.add(pieceSize, count - pieceSize));
    }
  }
  pieces.push(await partitioner.add(count % pieceSize, count - (count % pieceSize)));
  return { count, pieces };
}

/**
 * Sorts point records into chunks, in linear time and bounded memory. Median planes partition them into buckets until
 * each can be sorted by one thread, and each bucket is cut along a Morton curve. Saved projects rely on this order.
 */
export async function indexCloud(
  job: Job,
  given: RecordLayout,
  source: RecordSource,
  { pointOrder, grid }: IndexOptions = {},
): Promise<CloudData> {
  const layout = plainLayout(given);
  const skipsIndex = pointOrder === 'source';
  const { store } = job;
  const { stride } = layout;
  const capacity = bucketCapacity(stride);
  const threads = threadsFor(job);
  if (source.count) await store.needRoom(roomToBuild(layout, source.count, !!source.sample, threads));
  if ((source.count ?? 0) > capacity) job.pool?.warmUp?.(threads - 1);
  const workspace = Workspace.take(job);
  workspace.expect((source.count ?? 0) * (stride + TAG_BYTES));
  const { file } = source;
  const options: LoopOptions = { stage: 'Indexing', threads, usesStore: true, file };

  const treeFor = async (count: number, sample?: RecordSampler, step = stride): Promise<SplitTree> => {
    if (count <= capacity || !sample || skipsIndex) return new SplitTree(new Float64Array(0), 0);
    const depth = Math.min(MAX_SPLIT_DEPTH, Math.ceil(Math.log2(count / (REGION_FILL * capacity))));
    return new SplitTree(await samplePoints({ ...layout, stride: step }, sample), depth, pointOrder !== 'format-1');
  };
  const partitionBy = async ({ nodes, regionCount }: SplitTree): Promise<Partition> => ({
    site: workspace.site(source.sample || regionCount > 1 ? threads : 1),
    layout,
    tree: nodes,
    buckets: await openBuckets(store, workspace, regionCount),
  });

  const tree = await treeFor(source.count ?? 0, source.sample);
  const partition = await partitionBy(tree);
  const { count: read, pieces } = await source.partition(partition);
  const buckets = closeBuckets(partition.buckets, pieces).map((bucket, region) => ({
    ...bucket,
    box: tree.boxOf(region),
  }));
  const total = buckets.reduce((sum, { count }) => sum + count, 0);
  if (read > total) job.warn(`dropped ${counted(read - total, 'point')} with NaN or infinite coordinates`);
  // The count is known only now, with the first bucket already on the disk.
  if (!source.count)
    await store.needRoom(
      roomToBuild(layout, total, false, threads) - partition.buckets.spilled[0] * (stride + TAG_BYTES),
    );

  const isDivided = ({ count }: Bucket): boolean => count > capacity && !skipsIndex;
  const toDivide = buckets.filter(isDivided).reduce((sum, { count }) => sum + count, 0);
  let divided = 0;
  const share = (): number => Math.min(divided, toDivide) / (toDivide + 2 * total || 1);
  async function divide(bucket: Bucket): Promise<Bucket[]> {
    if (!isDivided(bucket)) return [bucket];
    const room = await Room.enter(workspace.site(1));
    const [reader, size] = [new BucketReader(room, store, file, layout), stride + TAG_BYTES];
    const sampled = room.take(SAMPLE_RUN_POINTS * size);
    const sample = samplerOfRuns(bucket.count, async (first, count) => {
      await reader.copy(bucket, first, count, sampled);
      return { bytes: room.bytesAt(sampled, count * size), count };
    });
    const inner = await partitionBy(await treeFor(bucket.count, sample, size));
    const from = share();
    divided += bucket.count;
    const runs = await parallelFor(
      job,
      PARTITION_BUCKET,
      bucket.count,
      { ...inner, bucket },
      {
        ...options,
        progress: [from, share()],
        grain: pieceSize(stride, inner.buckets.blobs.length),
      },
    );
    await store.remove(bucket.blob);
    const parts: Bucket[] = [];
    // A region that took every point is mostly one repeated point, and no plane will divide it.
    for (const part of closeBuckets(inner.buckets, runs))
      parts.push(...(part.count === bucket.count ? [part] : await divide(part)));
    return parts;
  }

  const leaves: Bucket[] = [];
  for (const bucket of buckets) leaves.push(...(await divide(bucket)));
  const loads = loadsOf(leaves, skipsIndex ? Math.min(capacity, 2 * CHUNK_POINTS) : capacity);
  const coordinates = {
    ...layout.coordinates,
    ...(grid && !layout.coordinates.scaling && { type: 'int32' as const, scaling: grid }),
  };
  const target = { ...(await createTarget(store, layout, coordinates)), sourceIndices: await store.create() };
  const site = workspace.site(Math.min(threads, loads.length));
  const written = await parallelFor(
    job,
    WRITE_CHUNKS,
    loads.length,
    { site, target, buckets: leaves, loads, keepsOrder: skipsIndex },
    {
      ...options,
      progress: [share(), 1],
      grain: 1,
      isLong: total > capacity,
    },
  );
  for (const { blob } of leaves) await store.remove(blob);
  workspace.leave();
  const cloud = await cloudOfChunks(store, target, target.sourceIndices, written.flat());
  if (!written.flat().some(({ isOffGrid }) => isOffGrid)) return cloud;
  for (const { blob } of blobsIn(cloud)) await store.remove(blob);
  return indexCloud(job, given, source, { pointOrder });
}

function plainLayout({ stride, coordinates, fields }: RecordLayout): RecordLayout {
  return {
    stride,
    coordinates: { ...plainField(coordinates), type: coordinates.type },
    fields: fields.map(plainField),
  };
}

function loadsOf(buckets: readonly Bucket[], most: number): Load[] {
  const loads: Load[] = [];
  let first = 0;
  for (const [bucket, { count }] of buckets.entries()) {
    for (let skipped = 0; skipped < count; skipped += most)
      loads.push({ bucket, skipped, count: Math.min(most, count - skipped), first: first + skipped });
    first += count;
  }
  return loads;
}

/** The most that is on the disk at once: the finished columns, or the buckets that are being partitioned. */
function roomToBuild(
  { stride, coordinates, fields }: RecordLayout,
  count: number,
  isSampled: boolean,
  threads: number,
): number {
  const finished = [coordinates, ...fields].reduce((sum, field) => sum + elementBytes(field), 16);
  const bucketed = stride + TAG_BYTES;
  const inMemory = Math.min(count, threads * bucketCapacity(stride)) * bucketed;
  return count * Math.max(finished, isSampled ? bucketed : 2 * bucketed) + inMemory;
}

async function samplePoints(layout: RecordLayout, sample: RecordSampler): Promise<Float64Array> {
  const limit = isFloat(layout.coordinates.type) ? MAX_COORDINATE : Infinity;
  const kept: number[] = [];
  for await (const records of sample(SAMPLE_POINTS)) {
    const points = decodeCoordinates(records, layout);
    for (let at = 0; at < points.length; at += 3) {
      const [x, y, z] = [points[at], points[at + 1], points[at + 2]];
      if (Math.abs(x) + Math.abs(y) + Math.abs(z) <= limit) kept.push(x, y, z);
    }
  }
  return Float64Array.from(kept);
}
