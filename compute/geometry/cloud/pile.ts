import { MEGABYTE } from '../../core/scalars.ts';
import type { Store } from '../../core/store.ts';
import { gather, gatherWords, type Records } from '../records.ts';
import { Reusable } from './reusable.ts';

/** Scanners' files have long runs of neighbours, which are quicker to copy whole from about this length. */
const LONG_RUN = 12;
const FETCHED_RECORDS = 512;

export interface IndexedRecords extends Records {
  sourceIndices: Uint32Array;
}

/** How many records are sorted in memory at once. It ignores the memory budget, so chunks never depend on that. */
export function pileCapacity(stride: number): number {
  return Math.min(2 ** 20, Math.floor((32 * MEGABYTE) / stride));
}

/** Room for one batch of records at a time. */
export class RecordBuffer {
  private readonly bytes = new Reusable(Uint8Array);
  private readonly sourceIndices = new Reusable(Uint32Array);

  take(count: number, stride: number): IndexedRecords {
    return { bytes: this.bytes.take(count * stride), sourceIndices: this.sourceIndices.take(count), count };
  }
}

export function gatherRecords(
  records: IndexedRecords,
  stride: number,
  order: Uint32Array,
  buffer = new RecordBuffer(),
): IndexedRecords {
  const gathered = buffer.take(order.length, stride);
  for (let first = 0; first < order.length; first += FETCHED_RECORDS) {
    const some = order.subarray(first, first + FETCHED_RECORDS);
    gathered.bytes[first * stride] = fetch(records.bytes, stride, some);
    gather(records.bytes, stride, some, gathered.bytes.subarray(first * stride));
  }
  gatherWords(records.sourceIndices, order, gathered.sourceIndices);
  return gathered;
}

/**
 * Brings records into the cache. This loop is short enough for the processor to wait on many at once, where a copying
 * loop waits on one or two. The result only keeps the reads from being optimized away.
 */
function fetch(bytes: Uint8Array, stride: number, order: Uint32Array): number {
  let seen = 0;
  for (let i = 0; i < order.length; i++) {
    const at = Math.imul(order[i], stride);
    seen |= bytes[at] | bytes[at + stride - 1];
  }
  return seen;
}

export interface StoredPile {
  stride: number;
  count: number;
  records: string;
  sourceIndices: string;
}

/** Point records and their source indices in scratch space: the unit of sorting out of core. */
export class Pile {
  constructor(
    private readonly store: Store,
    readonly stored: StoredPile,
  ) {}

  static async create(store: Store, stride: number): Promise<Pile> {
    return new Pile(store, { stride, count: 0, records: await store.create(), sourceIndices: await store.create() });
  }

  static createMany(store: Store, stride: number, count: number): Promise<Pile[]> {
    return Promise.all(Array.from({ length: count }, () => Pile.create(store, stride)));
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
    await this.store.read(this.stored.sourceIndices, 4 * first, sourceIndices);
    return { bytes, sourceIndices, count };
  }

  async remove(): Promise<void> {
    await this.store.remove(this.stored.records);
    await this.store.remove(this.stored.sourceIndices);
  }
}

/** Appends record `i` to `piles[destinations[i]]`, keeping the order within each pile. */
export async function deal(
  records: IndexedRecords,
  destinations: Uint32Array,
  piles: Pile[],
  buffer = new RecordBuffer(),
): Promise<void> {
  const { stride } = piles[0];
  const ends = new Uint32Array(piles.length + 1);
  const runs = countRuns(destinations, ends);
  for (let pile = 1; pile < ends.length; pile++) ends[pile] += ends[pile - 1];
  const { bytes, sourceIndices } =
    runs * LONG_RUN < records.count
      ? copyRuns(records, stride, destinations, ends, buffer.take(records.count, stride))
      : gatherRecords(records, stride, orderOf(destinations, ends), buffer);
  for (let pile = 0, start = 0; pile < piles.length; start = ends[pile++]) {
    const end = ends[pile];
    if (end === start) continue;
    await piles[pile].append({
      bytes: bytes.subarray(start * stride),
      sourceIndices: sourceIndices.subarray(start, end),
      count: end - start,
    });
  }
}

/** Also adds each destination's count to the entry after its own. */
function countRuns(destinations: Uint32Array, counts: Uint32Array): number {
  let runs = 0;
  for (let start = 0, end = 1; start < destinations.length; start = end++, runs++) {
    const pile = destinations[start];
    while (end < destinations.length && destinations[end] === pile) end++;
    counts[pile + 1] += end - start;
  }
  return runs;
}

function orderOf(destinations: Uint32Array, next: Uint32Array): Uint32Array {
  const order = new Uint32Array(destinations.length);
  for (let i = 0; i < order.length; i++) order[next[destinations[i]]++] = i;
  return order;
}

function copyRuns(
  from: IndexedRecords,
  stride: number,
  destinations: Uint32Array,
  next: Uint32Array,
  to: IndexedRecords,
): IndexedRecords {
  for (let start = 0, end = 1; start < from.count; start = end++) {
    const pile = destinations[start];
    while (end < from.count && destinations[end] === pile) end++;
    to.bytes.set(from.bytes.subarray(start * stride, end * stride), next[pile] * stride);
    to.sourceIndices.set(from.sourceIndices.subarray(start, end), next[pile]);
    next[pile] += end - start;
  }
  return to;
}
