import { elementBytes } from '../../geometry/attribute.ts';
import { type Bucket, Dealer, type OpenBuckets, pieceSize, type Run, TAG_BYTES } from '../../geometry/cloud/bucket.ts';
import { BLOCK_POINTS } from '../../geometry/cloud/cloud.ts';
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

/** Returns what packs up to `most` of the cloud's points as records that lie `step` apart. */
function packer(room: Room, store: LoopStore, outputs: readonly OutputField[], step: number, most: number) {
  const mover = new FieldMover(room);
  const columns = outputs.map((output) => {
    const size = elementBytes(output.attribute);
    return { output, size, from: packFields([output.attribute]).fields[0], at: room.take(most * size) };
  });
  return async (first: number, count: number, to: number): Promise<void> => {
    const used: typeof columns = [];
    for (const column of columns) {
      const { output, size, at } = column;
      await store.read(output.attribute.values.blob, first * size, room.bytesAt(at, count * size));
      // Many of a LAS file's fields are unused.
      if (output.attribute.scaling || output.field.scaling || !room.kernels.isAllZero(at, count * size))
        used.push(column);
    }
    for (let done = 0; done < count; done += BLOCK_POINTS) {
      const [length, records] = [Math.min(BLOCK_POINTS, count - done), to + done * step];
      room.kernels.clear(records, length * step);
      for (const { output, size, from, at } of used)
        mover.move(from, at + done * size, size, output, records, step, length);
    }
  };
}

/** Each range is a piece of a cloud. Bucket `n` takes its points from source index `n << bits`. */
export const DEAL_BY_INDEX = defineLoop<Indices & Packing & { buckets: OpenBuckets; bits: number }, Run[]>(
  'source-order:deal',
  async ({ site, sourceIndices, outputs, stride, buckets, bits }, store) => {
    const room = await Room.enter(site);
    const [most, step] = [pieceSize(stride, buckets.blobs.length), stride + TAG_BYTES];
    const [dealer, records] = [new Dealer(room, store, buckets, stride, most), room.take(most * step)];
    const pack = packer(room, store, outputs, step, most);
    return async (first, end) => {
      const keys = dealer.keys.subarray(0, end - first);
      await pack(first, keys.length, records);
      await store.read(sourceIndices, 4 * first, keys);
      room.kernels.copyField(keys.byteOffset, 4, records + stride, step, TAG_BYTES, keys.length);
      room.kernels.shiftRight(keys.byteOffset, keys.length, bits);
      return dealer.deal(dealer.count(keys.length), records, keys.length);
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
      await packer(room, store, outputs, stride, count)(first, count, records);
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
  const [block, mover] = [room.take(Math.min(span, BLOCK_POINTS) * stride), new FieldMover(room)];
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
    for (let done = 0; narrow && done < bucket.count; done += BLOCK_POINTS) {
      const [length, to] = [Math.min(BLOCK_POINTS, bucket.count - done), records + done * args.stride];
      kernels.copyRun(placed + done * stride, block, length * stride);
      kernels.clear(to, length * args.stride);
      for (const [index, from] of narrow.fields.entries())
        mover.move(from, block, stride, outputs[index], to, args.stride, length);
    }
    return records;
  };
});
