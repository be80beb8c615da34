import { defineLoop } from '../../parallel/parallel-for.ts';
import { type Bucket, BucketReader, type Run, TAG_BYTES } from './bucket.ts';
import { BucketSorter } from './bucket-sorter.ts';
import { ChunkWriter, type CloudTarget, type WrittenChunk } from './chunk-writer.ts';
import { cutChunks, evenChunks } from './cut-chunks.ts';
import { fitRegions, SAMPLE_RUN_POINTS, type Splitting, samplerOfRuns } from './fit-regions.ts';
import { type Partition, Partitioner } from './partitioner.ts';
import { snappedFile } from './snapped-file.ts';
import type { SplitTree } from './split-tree.ts';
import { Room, type SharedRooms } from './workspace.ts';

/** Each range is a piece of a file's records. */
export const PARTITION_FILE = defineLoop<Partition, Run[]>('index-cloud:file', async (args, store, file) => {
  const partitioner = await Partitioner.start(store, args);
  const { stride } = args.layout;
  const records = snappedFile(partitioner.room, args.layout, file);
  return async (first, end) => {
    await records?.read(first * stride, partitioner.room.bytesAt(partitioner.piece, (end - first) * stride));
    return partitioner.addOfFile(end - first, first);
  };
});

/** Each range is a bucket that is too full to sort. */
export const FIT_BUCKETS = defineLoop<
  Splitting & { site: SharedRooms; buckets: Bucket[] },
  Pick<SplitTree, 'nodes' | 'regionCount'>
>('index-cloud:fit', async (args, store, file) => {
  const room = await Room.enter(args.site);
  const [reader, size] = [new BucketReader(room, store, file, args.layout), args.layout.stride + TAG_BYTES];
  const sampled = room.take(SAMPLE_RUN_POINTS * size);
  return (index) => {
    const bucket = args.buckets[index];
    const sample = samplerOfRuns(bucket.count, async (first, count) => {
      await reader.copy(bucket, first, count, sampled);
      return { bytes: room.bytesAt(sampled, count * size), count };
    });
    return fitRegions(args, bucket.count, sample, size);
  };
});

export interface Division extends Pick<Partition, 'tree' | 'buckets'> {
  whole: Bucket;
}

interface Dividing extends Pick<Partition, 'site' | 'layout'> {
  divisions: Division[];
  pieces: { division: number; first: number }[];
}

/** Each range is a piece of such a bucket. */
export const DIVIDE_BUCKETS = defineLoop<Dividing, Run[]>('index-cloud:divide', async (args, store, file) => {
  const room = await Room.enter(args.site);
  const reader = new BucketReader(room, store, file, args.layout);
  return async (index) => {
    const { division, first } = args.pieces[index];
    const { whole, ...parts } = args.divisions[division];
    const partitioner = new Partitioner(room.rest(), store, { ...args, ...parts });
    const count = Math.min(partitioner.pieceSize, whole.count - first);
    await reader.copy(whole, first, count, partitioner.piece);
    return partitioner.addTagged(count);
  };
});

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
