import type { Job } from '../../core/job.ts';
import { type BlobRef, BlobWriter } from '../../core/store.ts';
import { sourceOfBlob } from '../io/files.ts';
import { BATCH_BYTES } from '../io/record-stream.ts';
import { ChunkDecoder } from './chunk-decoder.ts';
import type { LazChunk } from './chunk-table.ts';

/** Chunks that have been copied into a blob, with their offsets in it. */
export interface LazRun {
  compressed: BlobRef;
  chunks: LazChunk[];
  pointFormat: number;
  stride: number;
}

/** Returns the blob of their records, and removes the run's own. */
export async function decodeRun({ store }: Job, { compressed, chunks, pointFormat, stride }: LazRun): Promise<BlobRef> {
  const decoder = await ChunkDecoder.create(pointFormat, stride);
  const source = sourceOfBlob(store, compressed);
  const writer = await BlobWriter.create(store);
  for (const chunk of chunks)
    for await (const bytes of decoder.decode(source, chunk, chunk.count, Math.ceil(BATCH_BYTES / stride)))
      await writer.append(bytes);
  await store.remove(compressed.blob);
  return writer.ref;
}
