import type { Job } from '../../../core/job.ts';
import { type BlobRef, BlobWriter, getBlob } from '../../../core/store.ts';
import { FIRST_EXTENDED_FORMAT } from '../../las/point-formats.ts';
import type { ChunkSize } from '../chunk-table.ts';
import { encodeLayeredChunk } from './layered-chunk.ts';
import { encodePointwiseChunk } from './pointwise-chunk.ts';

export interface PlainRun {
  /** A blob of LAS records for each chunk. */
  chunks: BlobRef[];
  pointFormat: number;
  stride: number;
}

export interface EncodedRun {
  compressed: BlobRef;
  sizes: ChunkSize[];
}

/**
 * Compresses chunks as LASzip does (Isenburg, "LASzip: lossless compression of LiDAR data", 2013, and its layered
 * form for LAS 1.4), in time linear in their bytes. It removes their blobs.
 */
export async function encodeRun({ store }: Job, { chunks, pointFormat, stride }: PlainRun): Promise<EncodedRun> {
  const encode = pointFormat < FIRST_EXTENDED_FORMAT ? encodePointwiseChunk : encodeLayeredChunk;
  const writer = await BlobWriter.create(store);
  const sizes: ChunkSize[] = [];
  for (const chunk of chunks) {
    const bytes = encode(await getBlob(store, chunk, Uint8Array), pointFormat, stride);
    sizes.push({ count: chunk.bytes / stride, bytes: bytes.length });
    await writer.append(bytes);
    await store.remove(chunk.blob);
  }
  return { compressed: writer.ref, sizes };
}
