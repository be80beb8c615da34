import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { formatOf } from '../../geometry/attribute.ts';
import { bucketCapacity, closeBuckets, openBuckets, pieceSize, TAG_BYTES } from '../../geometry/cloud/bucket.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { CloudWorkspace, type SharedRooms, threadsFor } from '../../geometry/cloud/workspace.ts';
import { packFields, plainField, type Records } from '../../geometry/records.ts';
import { type Loop, onOtherThread, parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import type { OutputField } from './pack-records.ts';
import {
  COLLECT_BUCKET,
  DEAL_BY_INDEX,
  PACK_RUN,
  type Packing,
  SURVEY_INDICES,
  SURVEYED_POINTS,
} from './source-order.loop.ts';

const BATCH_BYTES = 2 * MEGABYTE;
/** Buckets are this large, so that they stay in the cache, unless there would be more of them than this. */
const [BUCKET_BYTES, USUAL_BUCKETS] = [8 * MEGABYTE, 128];
/** Values are converted after they are sorted if that makes the records which wait this much smaller. */
const NARROW_SHARE = 0.8;

/** Some records that a thread will finish in the room that it is given. */
interface Part {
  count: number;
  start(site: SharedRooms, isShared: boolean): Promise<number>;
}

/**
 * Yields a cloud's records in the order of its source file, in linear time and bounded memory. A batch lasts until the
 * next is asked for, and other threads make the following ones meanwhile.
 */
export async function* recordsInSourceOrder(
  job: Job,
  cloud: CloudData,
  stride: number,
  outputs: readonly OutputField[],
): AsyncGenerator<Records> {
  const threads = cloud.pointCount * stride > 2 * BUCKET_BYTES && !job.pool?.loopsLackStore ? threadsFor(job) : 1;
  const workspace = CloudWorkspace.take(job);
  const plain = outputs.map((output) => ({ ...output, field: plainField(output.field) }));
  const { parts, from } = await partsOf(job, cloud, { stride, outputs: plain }, workspace, threads);
  const site = workspace.site(threads);
  const { rooms } = site;
  const start = (index: number): Promise<number> =>
    parts[index].start(
      { ...site, rooms: [rooms[index % rooms.length]], taken: sharedArray(Int32Array, 1) },
      threads > 1 && index > 0,
    );
  const pending: Promise<number>[] = [];
  const step = Math.ceil(BATCH_BYTES / stride);
  let written = 0;
  for (const [index, { count }] of parts.entries()) {
    if (pending.length === index) pending.push(start(index));
    const at = await pending[index];
    // This thread has the first part, and then the writing.
    while (pending.length < Math.min(parts.length, index + rooms.length)) pending.push(start(pending.length));
    const bytes = new Uint8Array(site.heap.buffer, at, count * stride);
    for (let done = 0; done < count; done += step) {
      yield { bytes: bytes.subarray(done * stride, (done + step) * stride), count: Math.min(step, count - done) };
      await job.advance('Writing', from + ((1 - from) * (written + done)) / cloud.pointCount);
    }
    written += count;
  }
  workspace.leave();
}

/** `from` is the progress that finding them made. */
async function partsOf(
  job: Job,
  cloud: CloudData,
  packing: Packing,
  workspace: CloudWorkspace,
  threads: number,
): Promise<{ parts: Part[]; from: number }> {
  const { store } = job;
  const { pointCount } = cloud;
  const { stride, outputs } = packing;
  const part = <Args>(count: number, loop: Loop<Args & { site: SharedRooms }, number>, args: Args): Part => ({
    count,
    start: (site, isShared) =>
      (isShared && onOtherThread(job, loop, { ...args, site })) ||
      Promise.resolve(loop.prepare({ ...args, site }, store)).then((body) => body(0, 1)),
  });
  const options = { stage: 'Writing', threads, usesStore: true };
  const sourceIndices = cloud.sourceIndices.blob;
  const ranges = await parallelFor(
    job,
    SURVEY_INDICES,
    pointCount,
    { site: workspace.site(threads), sourceIndices },
    {
      ...options,
      progress: [0, 0],
      grain: SURVEYED_POINTS,
    },
  );
  if (ranges.every(({ least, isAscending }, at) => isAscending && (at === 0 || least > ranges[at - 1].greatest))) {
    const run = Math.ceil(BATCH_BYTES / stride);
    const parts = Array.from({ length: Math.ceil(pointCount / run) }, (_, index) => {
      const [first, count] = [index * run, Math.min(run, pointCount - index * run)];
      return part(count, PACK_RUN, { ...packing, first, count });
    });
    return { parts, from: 0 };
  }

  const end = 1 + ranges.reduce((most, { greatest }) => Math.max(most, greatest), 0);
  const wanted = Math.max(Math.min(2 * end, BUCKET_BYTES / stride), (2 * end) / USUAL_BUCKETS);
  const bits = Math.floor(Math.log2(Math.min(bucketCapacity(stride), wanted)));
  const stored = packFields(outputs.map(({ attribute }) => formatOf(attribute)));
  const narrow = stored.end < NARROW_SHARE * stride ? stored : undefined;
  const waiting: Packing = narrow
    ? {
        stride: narrow.end,
        outputs: outputs.map(({ attribute }, index) => ({ attribute, field: narrow.fields[index] })),
      }
    : packing;
  const bytes = pointCount * (waiting.stride + TAG_BYTES);
  await store.needRoom(bytes);
  workspace.expect(bytes);
  const buckets = await openBuckets(store, workspace, Math.ceil(end / 2 ** bits));
  const dealing = { ...waiting, site: workspace.site(threads), sourceIndices, buckets, bits };
  const pieces = await parallelFor(job, DEAL_BY_INDEX, pointCount, dealing, {
    ...options,
    progress: [0, 0.5],
    grain: pieceSize(waiting.stride, buckets.blobs.length),
  });
  const parts = closeBuckets(buckets, pieces).map((bucket) =>
    part(bucket.count, COLLECT_BUCKET, { ...packing, bucket, bits, narrow }),
  );
  return { parts, from: 0.5 };
}
