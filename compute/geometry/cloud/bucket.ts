// Buckets are the unit of sorting. Their records are tagged: each is followed by its uint32 place in the source file.
import { InputError } from '../../core/errors.ts';
import type { LoopFile } from '../../core/pool.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import type { Store } from '../../core/store.ts';
import type { LoopStore } from '../../parallel/parallel-for.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import { CACHED_POINTS } from './kernels.ts';
import { PointPlanes } from './point-planes.ts';
import { type SnappedLayout, snappedFile } from './snapped-file.ts';
import { type CloudWorkspace, type RecordHold, type Room, takeHeld } from './workspace.ts';

export const TAG_BYTES = 4;
export const MAX_SORTED_POINTS = 2 ** 20;

/** How many records are sorted in memory at once. It ignores the memory budget, so chunks never depend on that. */
export function bucketCapacity(stride: number): number {
  return Math.min(MAX_SORTED_POINTS, Math.floor((32 * MEGABYTE) / stride));
}

/** How many records are worked on at once. */
export function batchSize(stride: number): number {
  return Math.min(CACHED_POINTS, bucketCapacity(stride));
}

/** How many records are dealt out to so many buckets at once: enough that each gets a run that is worth a write. */
export function pieceSize(stride: number, buckets: number): number {
  const bytes = Math.min(8, Math.max(1, buckets / 8)) * MEGABYTE;
  return Math.ceil(bytes / Math.max(16, stride + TAG_BYTES));
}

/** A bucket's records from one piece of the source. */
export interface Run {
  bucket: number;
  count: number;
  /** In the workspace's hold, in the bucket's blob, or among the records of the user's file. */
  place: 'held' | 'spilled' | 'file';
  /** An address in the hold, and otherwise the number of a record. */
  at: number;
  /** How many of the file's records it lies among. */
  among?: number;
}

export interface Bucket {
  /** In the source's order. */
  runs: Run[];
  count: number;
  blob: string;
  /** Its points are those of the file from this box's least x, y, z up to its greatest. */
  box?: number[];
}

export function recordCountOf(buckets: readonly Bucket[]): number {
  return buckets.reduce((sum, { count }) => sum + count, 0);
}

/** Buckets that threads are filling. */
export interface OpenBuckets {
  blobs: string[];
  /** How many records each blob has been promised. */
  spilled: Uint32Array;
  hold: RecordHold;
}

export async function openBuckets(store: Store, { hold }: CloudWorkspace, count: number): Promise<OpenBuckets> {
  const blobs: string[] = [];
  while (blobs.length < count) blobs.push(await store.create());
  return { blobs, spilled: sharedArray(Uint32Array, count), hold };
}

export function closeBuckets({ blobs }: OpenBuckets, pieces: readonly Run[][]): Bucket[] {
  const buckets = blobs.map((blob): Bucket => ({ runs: [], count: 0, blob }));
  for (const runs of pieces) {
    for (const run of runs) {
      buckets[run.bucket].runs.push(run);
      buckets[run.bucket].count += run.count;
    }
  }
  return buckets;
}

/** Deals pieces of records out to buckets, keeping their order within each. */
export class Dealer {
  /** For the caller to fill with each record's bucket. The one after the last means none. */
  readonly keys: Uint32Array;
  private readonly counts: Uint32Array;
  private readonly next: Uint32Array;
  private readonly dealt: number;

  constructor(
    private readonly room: Room,
    private readonly store: LoopStore,
    private readonly buckets: OpenBuckets,
    private readonly stride: number,
    most: number,
  ) {
    this.keys = room.words(most);
    this.counts = room.words(buckets.blobs.length + 1);
    this.next = room.words(buckets.blobs.length + 1);
    this.dealt = room.take(most * (stride + TAG_BYTES));
  }

  /** The runs that the first `count` keys make, as they lie in the file from its record `first`. */
  count(count: number, first = 0): Run[] {
    const { counts } = this;
    this.room.kernels.countKeys(this.keys.byteOffset, count, counts.fill(0).byteOffset);
    const runs: Run[] = [];
    for (let bucket = 0; bucket < counts.length - 1; bucket++)
      if (counts[bucket] > 0) runs.push({ bucket, count: counts[bucket], place: 'file', at: first, among: count });
    return runs;
  }

  /** Copies the records that were counted. `copy` deals each to the address that the table at `next` has for its key. */
  async deal(runs: readonly Run[], count: number, copy: (next: number) => void): Promise<Run[]> {
    const { room, next, buckets } = this;
    const size = this.stride + TAG_BYTES;
    const held = takeHeld(buckets.hold, count * size);
    let end = held ?? this.dealt;
    const dealt = runs.map(({ bucket, count }): Run => {
      next[bucket] = end;
      end += count * size;
      return { bucket, count, place: 'held', at: next[bucket] };
    });
    next[next.length - 1] = end;
    copy(next.byteOffset);
    for (const run of held === undefined ? dealt : []) {
      const at = Atomics.add(buckets.spilled, run.bucket, run.count);
      await this.store.write(buckets.blobs[run.bucket], at * size, room.bytesAt(run.at, run.count * size));
      run.place = 'spilled';
      run.at = at;
    }
    return dealt;
  }
}

/** Reads the tagged records of buckets, wherever they lie. */
export class BucketReader {
  private readonly points: PointPlanes;
  private readonly box: Float64Array;
  private readonly step: number;
  private readonly read: number;
  private readonly picked: number;
  private readonly file: LoopFile | undefined;
  private pickedRun: Run | undefined;

  /** `file` starts with its first record. */
  constructor(
    private readonly room: Room,
    private readonly store: LoopStore,
    file: LoopFile | undefined,
    private readonly layout: SnappedLayout,
  ) {
    const { stride } = layout;
    this.file = snappedFile(room, layout, file);
    this.points = new PointPlanes(room, layout.coordinates);
    this.box = room.doubles(6);
    this.step = batchSize(stride);
    this.read = room.take(this.step * stride);
    this.picked = room.take(pieceSize(stride, Infinity) * (stride + TAG_BYTES));
  }

  /** Copies `count` of a bucket's records, from its record `first`. */
  async copy(bucket: Bucket, first: number, count: number, to: number): Promise<void> {
    const { room } = this;
    const size = this.layout.stride + TAG_BYTES;
    let passed = 0;
    for (const run of bucket.runs) {
      const skipped = Math.max(0, first - passed);
      const bytes = (Math.min(run.count, first + count - passed) - skipped) * size;
      const at = to + (passed + skipped - first) * size;
      passed += run.count;
      if (bytes <= 0) continue;
      if (run.place === 'spilled')
        await this.store.read(bucket.blob, (run.at + skipped) * size, room.bytesAt(at, bytes));
      else
        room.kernels.copyRun(
          (run.place === 'held' ? run.at : await this.pick(bucket, run)) + skipped * size,
          at,
          bytes,
        );
    }
  }

  private async pick(bucket: Bucket, run: Run): Promise<number> {
    if (run === this.pickedRun) return this.picked;
    const { room, points, box, step, read, picked } = this;
    const { stride } = this.layout;
    const end = run.at + (run.among as number);
    let count = 0;
    points.begin();
    box.set(bucket.box as number[]);
    for (let first = run.at; first < end; first += step) {
      const length = Math.min(step, end - first);
      await this.file?.read(first * stride, room.bytesAt(read, length * stride));
      points.decode(read, stride, length);
      const to = picked + count * (stride + TAG_BYTES);
      count += room.kernels.pickInside(points.planes, length, box.byteOffset, points.limit, read, stride, first, to);
    }
    if (count !== run.count) throw new InputError('the file changed while it was being read');
    this.pickedRun = run;
    return picked;
  }
}
