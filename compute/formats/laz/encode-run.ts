import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { type BlobRef, BlobWriter } from '../../core/store.ts';
import { Spare } from '../../geometry/cloud/reusable.ts';
import { Room } from '../../geometry/cloud/workspace.ts';
import type { ChunkSize } from './chunk-table.ts';
import { ChunkCodec, type PointShape } from './codec/chunk-codec.ts';

export interface PlainRun extends PointShape {
  /** A blob of LAS records for each chunk. */
  chunks: BlobRef[];
}

export interface EncodedRun {
  compressed: BlobRef;
  sizes: ChunkSize[];
}

interface Encoder extends PointShape {
  codec: ChunkCodec;
  records: Uint8Array;
}

/** Chunks are seldom larger, so one encoder serves them all. */
const USUAL_CHUNK_BYTES = 16 * MEGABYTE;

const spare = new Spare<{ encoder?: Encoder }>(() => ({}));

/** Compresses chunks, and removes their blobs. */
export function encodeRun({ store }: Job, { chunks, ...shape }: PlainRun): Promise<EncodedRun> {
  return spare.use(async (kept) => {
    const most = Math.max(USUAL_CHUNK_BYTES, ...chunks.map(({ bytes }) => bytes));
    kept.encoder = await encoderFor(shape, most, kept.encoder);
    const { codec, records } = kept.encoder;
    const writer = await BlobWriter.create(store);
    const sizes: ChunkSize[] = [];
    for (const { blob, bytes } of chunks) {
      const [count, start] = [bytes / shape.stride, writer.ref.bytes];
      await store.read(blob, 0, records.subarray(0, bytes));
      for (const piece of codec.write(records.byteOffset, count)) if (piece.length > 0) await writer.append(piece);
      sizes.push({ count, bytes: writer.ref.bytes - start });
      await store.remove(blob);
    }
    return { compressed: writer.ref, sizes };
  });
}

async function encoderFor(shape: PointShape, bytes: number, last?: Encoder): Promise<Encoder> {
  if (last?.pointFormat === shape.pointFormat && last.stride === shape.stride && last.records.length >= bytes)
    return last;
  const room = await Room.apart(bytes + ChunkCodec.bytesFor(shape, 3 * bytes));
  return {
    ...shape,
    codec: await ChunkCodec.start(room, shape, 3 * bytes),
    records: room.bytesAt(room.take(bytes), bytes),
  };
}
