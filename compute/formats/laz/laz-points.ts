import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { partitionOfStream, type RecordSource } from '../../geometry/cloud/build-cloud.ts';
import { Room } from '../../geometry/cloud/workspace.ts';
import type { Records } from '../../geometry/records.ts';
import { parallelFor } from '../../parallel/parallel-for.ts';
import type { ByteSource } from '../io/files.ts';
import { BATCH_BYTES } from '../io/record-stream.ts';
import { spacedRecords, spreadRuns } from '../io/spread.ts';
import type { LasHeader } from '../las/header.ts';
import type { LazChunk } from './chunk-table.ts';
import { ChunkCodec } from './codec/chunk-codec.ts';
import { DECODE_CHUNKS } from './decode-chunks.loop.ts';

/** A file with a larger chunk is decoded on one thread, which can report progress within it. */
const [MAX_SHARED_CHUNK, MAX_SHARED_BYTES] = [2_000_000, 64 * MEGABYTE];
/** Fewer points are decoded in less time than a thread takes to start. */
const LEAST_SHARED_POINTS = 400_000;
const [PREVIEWED_CHUNKS, SAMPLED_CHUNKS] = [256, 1024];
/** Of the points that are decoded for a preview, one in this many is kept, so that each run reaches further. */
const PREVIEW_THINNING = 2;

function largestOf(chunks: readonly LazChunk[]): number {
  return chunks.reduce((most, { bytes }) => Math.max(most, bytes), 0);
}

export function lazSource(job: Job, source: ByteSource, header: LasHeader, chunks: LazChunk[]): RecordSource {
  const { pointFormat, stride, pointCount: count } = header;
  const [shape, codedBytes] = [{ pointFormat, stride }, largestOf(chunks)];
  const isShared =
    chunks.every((chunk) => chunk.count <= MAX_SHARED_CHUNK) &&
    ChunkCodec.bytesFor(shape, codedBytes) <= MAX_SHARED_BYTES;

  async function* stream(): AsyncGenerator<Records> {
    const decode = await decoderOf(source, header, chunks);
    for (const chunk of chunks) {
      for await (const records of decode(chunk, chunk.count)) {
        await job.advance('Reading', chunk.offset / source.size);
        yield records;
      }
    }
  }

  return {
    count,
    sample: (wanted) => sampleLazRecords(source, header, chunks, wanted),
    async partition(args) {
      if (!isShared) return partitionOfStream(job, args, stream());
      const pieces = await parallelFor(
        job,
        DECODE_CHUNKS,
        chunks.length,
        { ...args, shape, chunks, codedBytes },
        {
          stage: 'Reading',
          grain: 1,
          isLong: count > LEAST_SHARED_POINTS,
          threads: args.site.rooms.length,
          usesStore: true,
          file: source,
        },
      );
      return { count, pieces };
    },
  };
}

/** What it returns yields a chunk's first `count` records, in batches that share one buffer. */
async function decoderOf(
  source: ByteSource,
  header: LasHeader,
  chunks: readonly LazChunk[],
): Promise<(chunk: LazChunk, count: number) => AsyncGenerator<Records>> {
  const { stride } = header;
  const batch = Math.ceil(BATCH_BYTES / stride);
  const room = await Room.apart(batch * stride + ChunkCodec.bytesFor(header, largestOf(chunks)));
  const [codec, records] = [await ChunkCodec.start(room, header, largestOf(chunks)), room.take(batch * stride)];
  return async function* (chunk, wanted) {
    await codec.open(source, chunk, wanted);
    for (let done = 0; done < wanted; done += batch) {
      const count = Math.min(batch, wanted - done);
      codec.read(records, count);
      yield { bytes: room.bytesAt(records, count * stride), count };
    }
  };
}

/** A chunk can only be decoded from its start, so these are the first points of chunks all over the file. */
export async function* spreadLazRecords(
  source: ByteSource,
  header: LasHeader,
  chunks: LazChunk[],
  wanted: number,
): AsyncGenerator<Records> {
  const decode = await decoderOf(source, header, chunks);
  for (const run of spreadRuns(wanted, Math.min(PREVIEWED_CHUNKS, chunks.length))) {
    const chunk = chunks[Math.round(run.fraction * chunks.length)];
    const count = Math.min(chunk.count, (run.isHurried ? 1 : PREVIEW_THINNING) * run.quota);
    for await (const batch of decode(chunk, count)) {
      const records = spacedRecords(batch, header.stride, Math.floor((run.quota * batch.count) / count));
      run.taken += records.count;
      yield records;
    }
  }
}

/** Like `spreadLazRecords`, but in the file's order, in proportion to the chunks' sizes, and the same at any speed. */
async function* sampleLazRecords(
  source: ByteSource,
  header: LasHeader,
  chunks: LazChunk[],
  wanted: number,
): AsyncGenerator<Records> {
  const decode = await decoderOf(source, header, chunks);
  const step = header.pointCount / SAMPLED_CHUNKS;
  let taken = 0;
  for (const chunk of chunks) {
    const steps = Math.round((chunk.first + chunk.count) / step) - taken;
    const count = Math.min(chunk.count, Math.round((steps * wanted) / SAMPLED_CHUNKS));
    if (count === 0) continue;
    taken += steps;
    yield* decode(chunk, count);
  }
}
