import { MEGABYTE } from '../../core/scalars.ts';
import { BlobWriter, type Store } from '../../core/store.ts';
import { gather, gatherWords, type Records } from '../records.ts';
import { Reusable } from './reusable.ts';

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
  gather(records.bytes, stride, order, gathered.bytes);
  gatherWords(records.sourceIndices, order, gathered.sourceIndices);
  return gathered;
}

/** Point records and their source indices in scratch space: the unit of sorting out of core. */
export class Pile {
  count = 0;

  private constructor(
    private readonly store: Store,
    readonly stride: number,
    private readonly records: BlobWriter,
    private readonly sourceIndices: BlobWriter,
  ) {}

  static async create(store: Store, stride: number): Promise<Pile> {
    return new Pile(store, stride, await BlobWriter.create(store), await BlobWriter.create(store));
  }

  static createMany(store: Store, stride: number, count: number): Promise<Pile[]> {
    return Promise.all(Array.from({ length: count }, () => Pile.create(store, stride)));
  }

  async append({ bytes, sourceIndices, count }: IndexedRecords): Promise<void> {
    await this.records.append(bytes.subarray(0, count * this.stride));
    await this.sourceIndices.append(sourceIndices);
    this.count += count;
  }

  /** Up to `limit` records, from record `first`. */
  async read(first: number, limit: number, buffer = new RecordBuffer()): Promise<IndexedRecords> {
    const { bytes, sourceIndices, count } = buffer.take(Math.min(limit, this.count - first), this.stride);
    await this.store.read(this.records.ref.blob, first * this.stride, bytes);
    await this.store.read(this.sourceIndices.ref.blob, 4 * first, sourceIndices);
    return { bytes, sourceIndices, count };
  }

  async remove(): Promise<void> {
    await this.store.remove(this.records.ref.blob);
    await this.store.remove(this.sourceIndices.ref.blob);
  }
}

/** Appends record `i` to `piles[destinations[i]]`, keeping the order within each pile. */
export async function deal(
  records: IndexedRecords,
  destinations: Uint32Array,
  piles: Pile[],
  buffer?: RecordBuffer,
): Promise<void> {
  const { stride } = piles[0];
  const ends = new Uint32Array(piles.length + 1);
  for (let i = 0; i < records.count; i++) ends[destinations[i] + 1]++;
  for (let pile = 1; pile < ends.length; pile++) ends[pile] += ends[pile - 1];
  const order = new Uint32Array(records.count);
  for (let i = 0; i < records.count; i++) order[ends[destinations[i]]++] = i;

  const { bytes, sourceIndices } = gatherRecords(records, stride, order, buffer);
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
