import { defineLoop } from '../../parallel/parallel-for.ts';
import { type Bucket, BucketReader, type Run } from './bucket.ts';
import { BucketSorter } from './bucket-sorter.ts';
import { ChunkWriter, type CloudTarget, type WrittenChunk } from './chunk-writer.ts';
import { cutChunks, evenChunks } from './cut-chunks.ts';
import { type Partition, Partitioner } from './partitioner.ts';
import { Room, type SharedRooms } from './workspace.ts';

/** Each range is a piece of a file's records. */
export const PARTITION_FILE = defineLoop<Partition, Run[]>('index-cloud:file', async (args, store, file) => {
  const partitioner = await Partitioner.start(store, args);
  const { stride } = args.layout;
  return async (first, end) => {
    await file?.read(first * stride, partitioner.room.bytesAt(partitioner.piece, (end - first) * stride));
    return partitioner.addOfFile(end - first, first);
  };
});

/** Each range is a piece of a bucket that is too full to sort. */
export const PARTITION_BUCKET = defineLoop<Partition & { bucket: Bucket }, Run[]>(
  'index-cloud:bucket',
  async (args, store, file) => {
    const partitioner = await Partitioner.start(store, args);
    const reader = new BucketReader(partitioner.room, store, file, args.layout);
    return async (first, end) => {
      await reader.copy(args.bucket, first, end - first, partitioner.piece);
      return partitioner.addTagged(end - first);
    };
  },
);

/** As many of a bucket's records as can be sorted at once. */
export interface Load {
  bucket: number;
  skipped: number;
  count: number;
  /** The cloud's number for its first point. */
  first: number;
}

interface Chunking {
  site: SharedRooms;
  target: CloudTarget;
  buckets: Bucket[];
  loads: Load[];
  keepsOrder: boolean;
}

/** Each range is one load, which it cuts into chunks and writes. A bucket that is one load is removed. */
export const WRITE_CHUNKS = defineLoop<Chunking, WrittenChunk[]>('index-cloud:chunks', async (args, store, file) => {
  const { layout } = args.target;
  const room = await Room.enter(args.site);
  const [sorter, writer] = [new BucketSorter(room, layout), new ChunkWriter(room, store, args.target)];
  const reader = new BucketReader(room, store, file, layout);
  return async (index) => {
    const { skipped, count, first } = args.loads[index];
    const bucket = args.buckets[args.loads[index].bucket];
    await reader.copy(bucket, skipped, count, sorter.records);
    if (count === bucket.count) await store.remove(bucket.blob);
    sorter.reset(count);
    const written: WrittenChunk[] = [];
    let start = 0;
    for (const end of args.keepsOrder ? evenChunks(0, count) : cutChunks(sorter, count)) {
      written.push(
        await writer.write(first + start, end - start, (done, length) => sorter.recordsAt(start + done, length)),
      );
      start = end;
    }
    return written;
  };
});
