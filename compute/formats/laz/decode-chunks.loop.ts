import type { LoopFile } from '../../core/pool.ts';
import type { Run } from '../../geometry/cloud/bucket.ts';
import { type Partition, Partitioner } from '../../geometry/cloud/partitioner.ts';
import { defineLoop } from '../../parallel/parallel-for.ts';
import type { LazChunk } from './chunk-table.ts';
import { ChunkCodec, type PointShape } from './codec/chunk-codec.ts';

interface Decoding extends Partition {
  shape: PointShape;
  chunks: LazChunk[];
  /** Of the largest chunk. */
  codedBytes: number;
}

/** Each range is a chunk, which is decoded and partitioned. */
export const DECODE_CHUNKS = defineLoop<Decoding, Run[]>('decode-chunks', async (args, store, file) => {
  const partitioner = await Partitioner.start(store, args);
  const { room, piece, pieceSize } = partitioner;
  const codec = await ChunkCodec.start(room, args.shape, args.codedBytes);
  return async (index) => {
    const chunk = args.chunks[index];
    await codec.open(file as LoopFile, chunk);
    const runs: Run[] = [];
    for (let done = 0; done < chunk.count; done += pieceSize) {
      const count = Math.min(pieceSize, chunk.count - done);
      codec.read(piece, count);
      runs.push(...(await partitioner.add(count, chunk.first + done)));
    }
    return runs;
  };
});
