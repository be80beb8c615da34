import { MEGABYTE } from '../../core/scalars.ts';
import type { Store } from '../../core/store.ts';
import type { Records } from '../records.ts';
import { gather, gatherWords, scatter, scatterWords } from '../reorder.ts';
import { MAX_SORTED_POINTS } from './bucket-sorter.ts';
import { Reusable } from './reusable.ts';

/** Scanners' files have long runs of neighbours, which are quicker to copy whole from about this length. */
const LONG_RUN = 12;
/** A piece of a bucket this large stays in the cache while it is used. */
const PIECE_BYTES = 512 * 1024;

export interface IndexedRecords extends Records {
  sourceIndices: Uint32Array;
}

/** How many records are sorted in memory at once. It ignores the memory budget, so chunks never depend on that. */
export function bucketCapacity(stride: number): number {
  return Math.min(MAX_SORTED_POINTS, Math.floor((32 * MEGABYTE) / stride));
}

/** Room for one batch of records at a time. */
export class RecordBuffer {
  private readonly bytes = new Reusable(Uint8Array);
  private readonly sourceIndices = new Reusable(Uint32Array);

  take(count: number, stride: number): IndexedRecords {
    return { bytes: this.bytes.take(count * stride), sourceIndices: this.sourceIndices.take(count), count };
  }
}

export function gatherRecords(records: IndexedRecords, stride: number, order: Uint32Array): IndexedRecords {
  return {
    bytes: gather(records.bytes, stride, order),
    sourceIndices: gatherWords(records.sourceIndices, order),
    count: order.length,
  };
}

export function runOfRecords(
  { bytes, sourceIndices }: IndexedRecords,
  stride: number,
  first: number,
  count: number,
): IndexedRecords {
  return {
    bytes: bytes.subarray(first * stride, (first + count) * stride),
    sourceIndices: sourceIndices.subarray(first, first + count),
    count,
  };
}

export interface StoredBucket {
  stride: number;
  count: number;
  records: string;
  sourceIndices: string;
}

/** Point records and their source indices in scratch space: the unit of sorting out of core. */
export class Bucket {
  constructor(
    private readonly store: Store,
    readonly stored: StoredBucket,
  ) {}

  static async create(store: Store, stride: number): Promise<Bucket> {
    return new Bucket(store, { stride, count: 0, records: await store.create(), sourceIndices: await store.create() });
  }

  static createMany(store: Store, stride: number, count: number): Promise<Bucket[]> {
    return Promise.all(Array.from({ length: count }, () => Bucket.create(store, stride)));
  }

  get count(): number {
    return this.stored.count;
  }

  get stride(): number {
    return this.stored.stride;
  }

  async append({ bytes, sourceIndices, count }: IndexedRecords): Promise<void> {
    const { store, stored, stride } = this;
    await store.write(stored.records, stored.count * stride, bytes.subarray(0, count * stride));
    await store.write(stored.sourceIndices, 4 * stored.count, sourceIndices);
    stored.count += count;
  }

  /** Up to `limit` records, from record `first`. */
  async read(first: number, limit: number, buffer = new RecordBuffer()): Promise<IndexedRecords> {
    const { bytes, sourceIndices, count } = buffer.take(Math.min(limit, this.count - first), this.stride);
    await this.store.read(this.stored.records, first * this.stride, bytes);
    return { bytes, sourceIndices: await this.readSourceIndices(first, sourceIndices), count };
  }

  async readSourceIndices(first: number, into: Uint32Array): Promise<Uint32Array> {
    await this.store.read(this.stored.sourceIndices, 4 * first, into);
    return into;
  }

  /** Gives `use` the `count` records from `first`, a piece at a time, each with the number that came before it. */
  async forEachPiece(first: number, count: number, use: (piece: Records, done: number) => void): Promise<void> {
    const { store, stored, stride } = this;
    const step = Math.ceil(PIECE_BYTES / stride);
    const room = new Uint8Array(Math.min(step, count) * stride);
    for (let done = 0; done < count; done += step) {
      const bytes = room.subarray(0, (count - done) * stride);
      await store.read(stored.records, (first + done) * stride, bytes);
      use({ bytes, count: bytes.length / stride }, done);
    }
  }

  /** Reads records from `first`, each to its place in `bytes`. */
  readInto(first: number, places: Uint32Array, bytes: Uint8Array): Promise<void> {
    return this.forEachPiece(first, places.length, (piece, done) =>
      scatter(piece.bytes, this.stride, places.subarray(done, done + piece.count), bytes),
    );
  }

  async remove(): Promise<void> {
    await this.store.remove(this.stored.records);
    await this.store.remove(this.stored.sourceIndices);
  }
}

/** Appends record `i` to `buckets[destinations[i]]`, keeping the order within each bucket. It spoils `destinations`. */
export async function partition(
  records: IndexedRecords,
  destinations: Uint32Array,
  buckets: Bucket[],
  buffer = new RecordBuffer(),
): Promise<void> {
  const { stride } = buckets[0];
  const ends = new Uint32Array(buckets.length + 1);
  const runs = countRuns(destinations, ends);
  if (runs === 1) return buckets[destinations[0]].append(records);
  for (let bucket = 1; bucket < ends.length; bucket++) ends[bucket] += ends[bucket - 1];
  const partitioned = buffer.take(records.count, stride);
  (runs * LONG_RUN < records.count ? copyRuns : copyEach)(records, stride, destinations, ends, partitioned);
  for (let bucket = 0, start = 0; bucket < buckets.length; start = ends[bucket++])
    if (ends[bucket] > start)
      await buckets[bucket].append(runOfRecords(partitioned, stride, start, ends[bucket] - start));
}

/** Also adds each destination's count to the entry after its own. */
function countRuns(destinations: Uint32Array, counts: Uint32Array): number {
  let runs = 0;
  for (let start = 0, end = 1; start < destinations.length; start = end++, runs++) {
    const bucket = destinations[start];
    while (end < destinations.length && destinations[end] === bucket) end++;
    counts[bucket + 1] += end - start;
  }
  return runs;
}

function copyEach(
  from: IndexedRecords,
  stride: number,
  places: Uint32Array,
  next: Uint32Array,
  to: IndexedRecords,
): void {
  takePlaces(places, next);
  scatter(from.bytes, stride, places, to.bytes);
  scatterWords(from.sourceIndices, places, to.sourceIndices);
}

function takePlaces(destinations: Uint32Array, next: Uint32Array): void {
  for (let i = 0; i < destinations.length; i++) destinations[i] = next[destinations[i]]++;
}

function copyRuns(
  from: IndexedRecords,
  stride: number,
  destinations: Uint32Array,
  next: Uint32Array,
  to: IndexedRecords,
): void {
  for (let start = 0, end = 1; start < from.count; start = end++) {
    const bucket = destinations[start];
    while (end < from.count && destinations[end] === bucket) end++;
    to.bytes.set(from.bytes.subarray(start * stride, end * stride), next[bucket] * stride);
    to.sourceIndices.set(from.sourceIndices.subarray(start, end), next[bucket]);
    next[bucket] += end - start;
  }
}
