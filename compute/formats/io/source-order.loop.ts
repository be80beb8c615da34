import { elementBytes } from '../../geometry/attribute.ts';
import {
  type Bucket,
  batchSize,
  Dealer,
  type OpenBuckets,
  pieceSize,
  type Run,
  TAG_BYTES,
} from '../../geometry/cloud/bucket.ts';
import { TYPE_CODES } from '../../geometry/cloud/kernels.ts';
import { Room, type SharedRooms } from '../../geometry/cloud/workspace.ts';
import { packFields, type RecordField } from '../../geometry/records.ts';
import { defineLoop, type LoopStore } from '../../parallel/parallel-for.ts';
import { FieldMover } from './field-mover.ts';
import type { OutputField } from './pack-records.ts';

/** Records to be made of a cloud's columns. */
export interface Packing {
  outputs: readonly OutputField[];
  stride: number;
}

interface Indices {
  site: SharedRooms;
  /** The blob of the cloud's source indices. */
  sourceIndices: string;
}

export interface IndexRange {
  least: number;
  greatest: number;
  isAscending: boolean;
}

export const SURVEYED_POINTS = 2 ** 18;

export const SURVEY_INDICES = defineLoop<Indices, IndexRange>('source-order:survey', async (args, store) => {
  const room = await Room.enter(args.site);
  const [indices, range] = [room.words(SURVEYED_POINTS), room.doubles(6)];
  return async (first, end) => {
    await store.read(args.sourceIndices, 4 * first, indices.subarray(0, end - first));
    range.set([Infinity, -Infinity]);
    room.kernels.trackRange(TYPE_CODES.uint32, indices.byteOffset, end - first, range.byteOffset);
    return {
      least: range[0],
      greatest: range[1],
      isAscending: !!room.kernels.isAscending(indices.byteOffset, end - first),
    };
  };
});

/** Makes records of up to `most` of a cloud's points at a time. */
class Packer {
  private readonly mover: FieldMover;
  private readonly columns: { output: OutputField; size: number; from: RecordField; at: number; isUsed: boolean }[];

  constructor(
    private readonly room: Room,
    private readonly store: LoopStore,
    outputs: readonly OutputField[],
    most: number,
  ) {
    this.mover = new FieldMover(room);
    this.columns = outputs.map((output) => {
      const size = elementBytes(output.attribute);
      return { output, size, from: packFields([output.attribute]).fields[0], at: room.take(most * size), isUsed: true };
    });
  }

  async load(first: number, count: number): Promise<void> {
    const { room } = this;
    for (const column of this.columns) {
      const { output, size, at } = column;
      await this.store.read(output.attribute.values.blob, first * size, room.bytesAt(at, count * size));
      // Many of a LAS file's fields are unused.
      column.isUsed = !!(output.attribute.scaling || output.field.scaling) || !room.kernels.isAllZero(at, count * size);
    }
  }

  /** Packs a batch of the points that are loaded, as records that lie `step` apart. */
  pack(done: number, count: number, to: number, step: number): void {
    this.room.kernels.clear(to, count * step);
    for (const { output, size, from, at, isUsed } of this.columns)
      if (isUsed) this.mover.move(from, at + done * size, size, output, to, step, count);
  }
}

/** Each range is a piece of a cloud. Bucket `n` takes its points from source index `n << bits`. */
export const DEAL_BY_INDEX = defineLoop<Indices & Packing & { buckets: OpenBuckets; bits: number }, Run[]>(
  'source-order:deal',
  async ({ site, sourceIndices, outputs, stride, buckets, bits }, store) => {
    const room = await Room.enter(site);
    const [most, step] = [pieceSize(stride, buckets.blobs.length), stride + TAG_BYTES];
    const [dealer, packer] = [new Dealer(room, store, buckets, stride, most), new Packer(room, store, outputs, most)];
    const [{ kernels }, batch] = [room, batchSize(stride)];
    const [records, tags, keys] = [room.take(batch * step), room.take(4 * most), dealer.keys.byteOffset];
    return async (first, end) => {
      const count = end - first;
      await packer.load(first, count);
      await store.read(sourceIndices, 4 * first, room.bytesAt(tags, 4 * count));
      kernels.shiftRight(tags, count, bits, keys);
      return dealer.deal(dealer.count(count), count, (next) => {
        for (let done = 0; done < count; done += batch) {
          const length = Math.min(batch, count - done);
          packer.pack(done, length, records, step);
          kernels.copyField(tags + 4 * done, 4, records + stride, step, TAG_BYTES, length);
          kernels.dealRecords(records, step, keys + 4 * done, length, next);
        }
      });
    };
  },
);

/** Of one item, which gives the address of the finished records. It is for a cloud that is in source order. */
export const PACK_RUN = defineLoop<Packing & { site: SharedRooms; first: number; count: number }, number>(
  'source-order:run',
  async ({ site, outputs, stride, first, count }, store) => {
    const room = await Room.enter(site);
    const records = room.take(count * stride);
    return async () => {
      const [packer, batch] = [new Packer(room, store, outputs, count), batchSize(stride)];
      await packer.load(first, count);
      for (let done = 0; done < count; done += batch)
        packer.pack(done, Math.min(batch, count - done), records + done * stride, stride);
      return records;
    };
  },
);

interface Collection extends Packing {
  site: SharedRooms;
  bucket: Bucket;
  bits: number;
  /** The bucket's records, where they are narrower than the finished ones: a field for each output. */
  narrow?: { fields: RecordField[]; end: number };
}

/** The same for a bucket, which it removes. */
export const COLLECT_BUCKET = defineLoop<Collection, number>('source-order:collect', async (args, store) => {
  const { bucket, narrow, outputs } = args;
  const room = await Room.enter(args.site);
  const { kernels } = room;
  const [span, stride] = [2 ** args.bits, narrow?.end ?? args.stride];
  const step = stride + TAG_BYTES;
  const records = room.take(span * args.stride);
  // Narrow records lie at the end, so that finished ones never overtake those that are still to be read.
  const placed = records + span * (args.stride - stride);
  const [marks, loaded] = [room.take(span), room.take(pieceSize(stride, Infinity) * step)];
  const batch = batchSize(args.stride);
  const [block, mover] = [room.take(batch * stride), new FieldMover(room)];
  return async () => {
    // Points that were dropped leave gaps.
    const hasGaps = bucket.count < span;
    if (hasGaps) kernels.clear(marks, span);
    for (const { place, at, count } of bucket.runs) {
      if (place === 'spilled') await store.read(bucket.blob, at * step, room.bytesAt(loaded, count * step));
      const from = place === 'held' ? at : loaded;
      kernels.placeByTag(from, stride, count, span - 1, placed);
      if (hasGaps) kernels.markTags(from, stride, count, span - 1, marks);
    }
    await store.remove(bucket.blob);
    if (hasGaps) kernels.closeGaps(placed, stride, span, marks);
    for (let done = 0; narrow && done < bucket.count; done += batch) {
      const [length, to] = [Math.min(batch, bucket.count - done), records + done * args.stride];
      kernels.copyRun(placed + done * stride, block, length * stride);
      kernels.clear(to, length * args.stride);
      for (const [index, from] of narrow.fields.entries())
        mover.move(from, block, stride, outputs[index], to, args.stride, length);
    }
    return records;
  };
});
