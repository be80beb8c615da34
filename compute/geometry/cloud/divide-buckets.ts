import type { Job } from '../../core/job.ts';
import { type LoopOptions, parallelFor } from '../../parallel/parallel-for.ts';
import { toShared } from '../../parallel/shared-arrays.ts';
import { type Bucket, closeBuckets, openBuckets, pieceSize } from './bucket.ts';
import type { Splitting } from './fit-regions.ts';
import { DIVIDE_BUCKETS, type Division, FIT_BUCKETS } from './index-cloud.loop.ts';
import { type CloudWorkspace, threadsFor } from './workspace.ts';

/** So many are divided together: enough for every thread, and few enough that little is on the disk twice. */
const BUCKETS_AT_ONCE = 16;

/** Puts its parts in the place of each bucket that is too full to sort, and so on with them. */
export async function divideBuckets(
  job: Job,
  workspace: CloudWorkspace,
  splitting: Splitting,
  buckets: readonly Bucket[],
  options: LoopOptions & { progress: [number, number] },
): Promise<Bucket[]> {
  const overfull = buckets.filter(({ count }) => count > splitting.capacity);
  const [from, to] = options.progress;
  const reached = (done: number): number => from + (to - from) * Math.min(1, done / overfull.length);
  const partsOf = new Map<Bucket, Bucket[]>();
  for (let first = 0; first < overfull.length; first += BUCKETS_AT_ONCE) {
    const group = overfull.slice(first, first + BUCKETS_AT_ONCE);
    const end = reached(first + BUCKETS_AT_ONCE);
    const divided = await divideOnce(job, workspace, splitting, group, { ...options, progress: [reached(first), end] });
    for (const [index, parts] of divided.entries()) {
      // A region that took every point is mostly one repeated point, and no plane will divide it.
      const isStuck = parts.some(({ count }) => count === group[index].count);
      partsOf.set(
        group[index],
        isStuck ? parts : await divideBuckets(job, workspace, splitting, parts, { ...options, progress: [end, end] }),
      );
    }
  }
  return buckets.flatMap((bucket) => partsOf.get(bucket) ?? bucket);
}

async function divideOnce(
  job: Job,
  workspace: CloudWorkspace,
  splitting: Splitting,
  buckets: Bucket[],
  options: LoopOptions & { progress: [number, number] },
): Promise<Bucket[][]> {
  const { layout } = splitting;
  const [start] = options.progress;
  const each = { ...options, grain: 1, isLong: true };
  const fitting = { ...splitting, site: workspace.site(threadsFor(job)), buckets };
  const trees = await parallelFor(job, FIT_BUCKETS, buckets.length, fitting, { ...each, progress: [start, start] });
  const divisions: Division[] = [];
  for (const [index, { nodes, regionCount }] of trees.entries())
    divisions.push({
      whole: buckets[index],
      tree: toShared(nodes),
      buckets: await openBuckets(job.store, workspace, regionCount),
    });
  const pieces = divisions.flatMap(({ whole, buckets: { blobs } }, division) => {
    const size = pieceSize(layout.stride, blobs.length);
    return Array.from({ length: Math.ceil(whole.count / size) }, (_, piece) => ({ division, first: piece * size }));
  });
  const dividing = { site: workspace.site(threadsFor(job)), layout, divisions, pieces };
  const runs = await parallelFor(job, DIVIDE_BUCKETS, pieces.length, dividing, each);
  for (const { blob } of buckets) await job.store.remove(blob);
  return divisions.map((division, index) =>
    closeBuckets(
      division.buckets,
      runs.filter((_, piece) => pieces[piece].division === index),
    ),
  );
}
