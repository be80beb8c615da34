import type { Job } from '../../core/job.ts';
import { gather, type Records } from '../records.ts';
import type { CloudData } from './cloud.ts';
import { deal, Pile, pileCapacity, RecordBuffer } from './pile.ts';

const NO_POINT = 0xffffffff;

/** Makes the records of points `first` to `first + count`, in the store's order. */
export type RecordPacker = (first: number, count: number) => Promise<Uint8Array>;

/** Yields a cloud's records in the order of its source file, in constant memory. Batches share one buffer. */
export async function* recordsInSourceOrder(
  job: Job,
  cloud: CloudData,
  stride: number,
  pack: RecordPacker,
): AsyncGenerator<Records> {
  const span = pileCapacity(stride);
  const step = Math.ceil(span / 16);
  const piles: Pile[] = [];
  const [loaded, gathered] = [new RecordBuffer(), new RecordBuffer()];
  await job.store.needRoom(cloud.pointCount * (stride + 4));
  for (let first = 0; first < cloud.pointCount; first += step) {
    const count = Math.min(step, cloud.pointCount - first);
    const sourceIndices = new Uint32Array(count);
    await job.store.read(cloud.sourceIndices.blob, 4 * first, sourceIndices);
    const { destinations, last } = pilesOf(sourceIndices, span);
    while (piles.length <= last) piles.push(await Pile.create(job.store, stride));
    await deal({ bytes: await pack(first, count), sourceIndices, count }, destinations, piles, gathered);
    await job.advance('Writing', first / cloud.pointCount / 2);
  }

  for (const [index, pile] of piles.entries()) {
    const records = await pile.read(0, span, loaded);
    await pile.remove();
    const order = ascendingOrder(records.sourceIndices, index * span, span);
    for (let at = 0; at < order.length; at += step) {
      const run = order.subarray(at, at + step);
      yield { bytes: gather(records.bytes, stride, run, gathered.take(run.length, stride).bytes), count: run.length };
      await job.advance('Writing', 0.5 + (index + at / order.length) / piles.length / 2);
    }
  }
}

function pilesOf(sourceIndices: Uint32Array, span: number): { destinations: Uint32Array; last: number } {
  const destinations = new Uint32Array(sourceIndices.length);
  let last = 0;
  for (let i = 0; i < destinations.length; i++) {
    destinations[i] = sourceIndices[i] / span;
    if (destinations[i] > last) last = destinations[i];
  }
  return { destinations, last };
}

/** Sorts distinct values in [least, least + span) by placing each directly. Dropped points leave gaps. */
function ascendingOrder(values: Uint32Array, least: number, span: number): Uint32Array {
  const order = new Uint32Array(span).fill(NO_POINT);
  for (let i = 0; i < values.length; i++) order[values[i] - least] = i;
  let count = 0;
  for (let slot = 0; slot < span; slot++) if (order[slot] !== NO_POINT) order[count++] = order[slot];
  return order.subarray(0, count);
}
