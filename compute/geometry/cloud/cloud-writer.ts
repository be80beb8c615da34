import type { Job } from '../../core/job.ts';
import { putBlob, type Store } from '../../core/store.ts';
import { type Attribute, elementBytes, formatOf, RangeTracker } from '../attribute.ts';
import { unionOf } from '../bounds.ts';
import type { RecordLayout } from '../records.ts';
import { ChunkWriter, type CloudTarget, type WrittenChunk } from './chunk-writer.ts';
import { blockCountOf, CHUNK_POINTS, type Chunk, type CloudData } from './cloud.ts';
import { CloudWorkspace, Room } from './workspace.ts';

export async function createTarget(store: Store, layout: RecordLayout): Promise<CloudTarget> {
  const columns: string[] = [];
  while (columns.length <= layout.fields.length) columns.push(await store.create());
  return { layout, columns, positions: await store.create() };
}

/** The cloud of chunks that any threads wrote, which are given in the order of their points. */
export async function cloudOfChunks(
  store: Store,
  target: CloudTarget,
  sourceIndices: string,
  written: readonly WrittenChunk[],
): Promise<CloudData> {
  const chunks = written.map(({ chunk }) => chunk);
  const pointCount = chunks.reduce((sum, { count }) => sum + count, 0);
  const boxes = new Float32Array(6 * chunks.reduce((sum, chunk) => sum + blockCountOf(chunk), 0));
  let filled = 0;
  for (const { blockBounds } of written) {
    boxes.set(blockBounds, filled);
    filled += blockBounds.length;
  }
  const [coordinates, ...attributes] = [target.layout.coordinates, ...target.layout.fields].map(
    (format, index): Attribute => ({
      ...formatOf(format),
      values: { blob: target.columns[index], bytes: pointCount * elementBytes(format) },
      range: new RangeTracker().add(Float64Array.from(written.flatMap(({ extremes }) => extremes[index]))).range,
    }),
  );
  return {
    kind: 'cloud',
    pointCount,
    bounds: chunks.length > 0 ? unionOf(chunks) : null,
    chunks,
    positions: { blob: target.positions, bytes: 12 * pointCount },
    coordinates,
    sourceIndices: { blob: sourceIndices, bytes: 4 * pointCount },
    blockBounds: await putBlob(store, boxes),
    attributes,
  };
}

/** The same chunks with new coordinates and no attributes, for a motion that keeps them compact. */
export async function withMovedChunks(
  job: Job,
  cloud: CloudData,
  layout: RecordLayout,
  recordsOf: (chunk: Chunk) => Promise<Uint8Array>,
): Promise<CloudData> {
  const { store } = job;
  const workspace = CloudWorkspace.take(job);
  const room = await Room.enter(workspace.site(1));
  const target = await createTarget(store, layout);
  const [writer, records] = [new ChunkWriter(room, store, target), room.take(CHUNK_POINTS * layout.stride)];
  const written: WrittenChunk[] = [];
  for (const chunk of cloud.chunks) {
    await job.advance('Moving points', chunk.first / cloud.pointCount);
    room.bytesAt(records, chunk.count * layout.stride).set(await recordsOf(chunk));
    written.push(await writer.write(chunk.first, chunk.count, (done) => records + done * layout.stride));
  }
  workspace.leave();
  return cloudOfChunks(store, target, cloud.sourceIndices.blob, written);
}
