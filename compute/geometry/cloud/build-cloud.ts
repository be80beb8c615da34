import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { LoopFile } from '../../core/pool.ts';
import { counted, grouped } from '../../core/wording.ts';
import { type LoopOptions, parallelFor } from '../../parallel/parallel-for.ts';
import { elementBytes, type Scaling } from '../attribute.ts';
import { plainField, type RecordLayout } from '../records.ts';
import {
  type Bucket,
  bucketCapacity,
  closeBuckets,
  openBuckets,
  type Run,
  recordCountOf,
  TAG_BYTES,
} from './bucket.ts';
import { CHUNK_POINTS, type CloudData, MAX_CLOUD_POINTS, type PointOrder } from './cloud.ts';
import { cloudOfChunks, createTarget } from './cloud-writer.ts';
import { divideBuckets } from './divide-buckets.ts';
import { type Batches, fitRegions, type RecordSampler } from './fit-regions.ts';
import { type Load, WRITE_CHUNKS } from './index-cloud.loop.ts';
import { type Partition, Partitioner } from './partitioner.ts';
import { type SnappedLayout, snappedLayout } from './snapped-file.ts';
import { SplitTree } from './split-tree.ts';
import { CloudWorkspace, threadsFor } from './workspace.ts';

export function checkCloudSize(count: number): void {
  if (count > MAX_CLOUD_POINTS) {
    throw new InputError(`the cloud has more than ${grouped(MAX_CLOUD_POINTS)} points, which is the limit`);
  }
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
  /** A file's coordinates are stored as steps of this grid if they all lie on it exactly. If not, it is read twice. */
  grid?: Scaling;
}

/** `indexCloud` for a stream. A batch's bytes may be reused by its producer once the next is asked for. */
export function buildCloud(
  job: Job,
  layout: RecordLayout,
  batches: Batches,
  { count, ...options }: Pick<IndexOptions, 'pointOrder'> & Pick<RecordSource, 'count'> = {},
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
  const layout: SnappedLayout = grid ? snappedLayout(plainLayout(given), grid) : plainLayout(given);
  const skipsIndex = pointOrder === 'source';
  const { store } = job;
  const { count: expected = 0, sample, file } = source;
  const [capacity, threads, tagged] = [bucketCapacity(given.stride), threadsFor(job), layout.stride + TAG_BYTES];
  if (expected > 0) await store.needRoom(roomToBuild(layout, expected, !!sample, threads));
  if (expected > capacity) job.pool?.warmUp?.(threads - 1);
  const workspace = CloudWorkspace.take(job);
  workspace.expect(expected * tagged);

  const splitting = { layout, capacity, followsRuns: pointOrder !== 'format-1' };
  const isSplit = sample && expected > capacity && !skipsIndex;
  const tree = isSplit
    ? await fitRegions({ ...splitting, layout: given }, expected, sample)
    : new SplitTree(new Float64Array(0), 0);
  const open = await openBuckets(store, workspace, tree.regionCount);
  const { count, pieces } = await source.partition({
    site: workspace.site(sample ? threads : 1),
    layout,
    tree: tree.nodes,
    buckets: open,
  });
  if (layout.isOffGrid?.[0]) {
    for (const blob of open.blobs) await store.remove(blob);
    workspace.leave();
    return indexCloud(job, given, source, { pointOrder });
  }
  const buckets = closeBuckets(open, pieces).map((bucket, region) => ({ ...bucket, box: tree.boxOf(region) }));
  const total = recordCountOf(buckets);
  if (count > total) job.warn(`dropped ${counted(count - total, 'point')} with NaN or infinite coordinates`);
  // The count is known only now, with the first bucket already on the disk.
  if (expected === 0) await store.needRoom(roomToBuild(layout, total, false, threads) - open.spilled[0] * tagged);

  const options: LoopOptions = { stage: 'Indexing', threads, usesStore: true, file };
  const overfull = skipsIndex ? 0 : recordCountOf(buckets.filter((bucket) => bucket.count > capacity));
  const share = overfull / (overfull + 2 * total || 1);
  const leaves =
    overfull > 0
      ? await divideBuckets(job, workspace, splitting, buckets, { ...options, progress: [0, share] })
      : buckets;
  const loads = loadsOf(leaves, skipsIndex ? Math.min(capacity, 2 * CHUNK_POINTS) : capacity);
  const target = { ...(await createTarget(store, layout)), sourceIndices: await store.create() };
  const site = workspace.site(Math.min(threads, loads.length));
  const chunking = { site, target, buckets: leaves, loads, keepsOrder: skipsIndex };
  const written = await parallelFor(job, WRITE_CHUNKS, loads.length, chunking, {
    ...options,
    progress: [share, 1],
    grain: 1,
    isLong: total > capacity,
  });
  for (const { blob } of leaves) await store.remove(blob);
  workspace.leave();
  return cloudOfChunks(store, target, target.sourceIndices, written.flat());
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
