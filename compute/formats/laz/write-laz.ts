import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { type BlobRef, BlobWriter } from '../../core/store.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import type { Records } from '../../geometry/records.ts';
import type { Destination } from '../format.ts';
import { LasOutput } from '../las/las-output.ts';
import { planLas } from '../las/plan-las.ts';
import { encodeLaszipRecord, writeChunks } from './write-chunks.ts';

const CHUNK_POINTS = 50_000;
const MAX_CHUNK_BYTES = 16 * MEGABYTE;

export async function writeLaz(job: Job, cloud: CloudData, { sink, ...frame }: Destination): Promise<void> {
  const plan = await planLas(job, cloud, frame, 'LAZ');
  const chunkPoints = Math.min(CHUNK_POINTS, Math.floor(MAX_CHUNK_BYTES / plan.stride));
  const output = new LasOutput(cloud, plan, sink);
  const start = await output.begin([...plan.records, encodeLaszipRecord(plan, chunkPoints)]);
  const blobs = blobsOf(job, output.points(job), chunkPoints * plan.stride);
  const { end } = await writeChunks(job, sink, start, plan, { blobs, chunkPoints, pointCount: cloud.pointCount });
  await output.finish(end, plan.extendedRecords);
}

/** Cuts a stream into blobs of `size` bytes, and one of what is left. */
async function* blobsOf({ store }: Job, batches: AsyncIterable<Records>, size: number): AsyncGenerator<BlobRef> {
  let writer: BlobWriter | undefined;
  for await (const { bytes } of batches) {
    for (let at = 0; at < bytes.length; ) {
      writer ??= await BlobWriter.create(store);
      const piece = bytes.subarray(at, at + size - writer.ref.bytes);
      await writer.append(piece);
      at += piece.length;
      if (writer.ref.bytes < size) continue;
      yield writer.ref;
      writer = undefined;
    }
  }
  if (writer) yield writer.ref;
}
