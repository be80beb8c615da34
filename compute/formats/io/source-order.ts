import { handsFor, inOrder } from '../../core/crew.ts';
import type { Job } from '../../core/job.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { Pile, pileCapacity } from '../../geometry/cloud/pile.ts';
import { Reusable } from '../../geometry/cloud/reusable.ts';
import type { Records } from '../../geometry/records.ts';
import { PACK_PILES, type PackRequest, pilesOf } from './pack-piles.ts';
import type { OutputField } from './pack-records.ts';

const BYTES_PER_HAND = 40e6;
const BATCH_BYTES = 2 ** 21;

/** Yields a cloud's records in the order of its source file, in constant memory. Batches share one buffer. */
export async function* recordsInSourceOrder(
  job: Job,
  cloud: CloudData,
  stride: number,
  outputs: readonly OutputField[],
): AsyncGenerator<Records> {
  await job.store.needRoom(cloud.pointCount * (stride + 4));
  const piles = await packIntoPiles(job, cloud, stride, outputs);
  const span = pileCapacity(stride);
  const step = Math.ceil(BATCH_BYTES / stride);
  const [sorted, indices] = [new Reusable(Uint8Array), new Reusable(Uint32Array)];
  for (const [index, pile] of piles.entries()) {
    const { count } = pile;
    const places = toRanks(await pile.readSourceIndices(0, indices.take(count)), index * span, span);
    const bytes = sorted.take(count * stride);
    await pile.readInto(0, places, bytes);
    await pile.remove();
    for (let at = 0; at < count; at += step) {
      yield { bytes: bytes.subarray(at * stride, (at + step) * stride), count: Math.min(step, count - at) };
      await job.advance('Writing', 0.5 + (index + at / count) / piles.length / 2);
    }
  }
}

async function packIntoPiles(
  job: Job,
  cloud: CloudData,
  stride: number,
  outputs: readonly OutputField[],
): Promise<Pile[]> {
  const { store } = job;
  const span = pileCapacity(stride);
  const run = Math.ceil(span / 4);
  const piles: Pile[] = [];
  // Counting first gives each run its own room in every pile, so that runs can be packed at the same time.
  async function* requests(): AsyncGenerator<PackRequest> {
    const room = new Reusable(Uint32Array);
    for (let first = 0; first < cloud.pointCount; first += run) {
      const indices = room.take(Math.min(run, cloud.pointCount - first));
      await store.read(cloud.sourceIndices.blob, 4 * first, indices);
      const counts = countsOf(pilesOf(indices, span));
      while (piles.length < counts.length) piles.push(await Pile.create(store, stride));
      const starts = piles.map(({ stored }) => ({ ...stored }));
      for (const [index, count] of counts.entries()) piles[index].stored.count += count;
      yield { outputs, sourceIndices: cloud.sourceIndices.blob, first, count: indices.length, piles: starts };
    }
  }
  let done = 0;
  const hands = cloud.pointCount > span ? handsFor(job, BYTES_PER_HAND) : 1;
  for await (const _ of inOrder(job, PACK_PILES, requests(), hands))
    await job.advance('Writing', (done++ * run) / cloud.pointCount / 2);
  return piles;
}

function countsOf(piles: Uint32Array): Uint32Array {
  let last = 0;
  for (let i = 0; i < piles.length; i++) if (piles[i] > last) last = piles[i];
  const counts = new Uint32Array(last + 1);
  for (let i = 0; i < piles.length; i++) counts[piles[i]]++;
  return counts;
}

/** Replaces distinct values in [least, least + span) by their places in ascending order. Dropped points leave gaps. */
function toRanks(values: Uint32Array, least: number, span: number): Uint32Array {
  for (let i = 0; i < values.length; i++) values[i] -= least;
  if (values.length === span || values.length === 0) return values;
  const ranks = new Uint32Array(span + 1);
  for (let i = 0; i < values.length; i++) ranks[values[i] + 1] = 1;
  for (let slot = 1; slot < span; slot++) ranks[slot] += ranks[slot - 1];
  for (let i = 0; i < values.length; i++) values[i] = ranks[values[i]];
  return values;
}
