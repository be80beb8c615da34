import type { StoreTask } from '../../core/crew.ts';
import type { Job } from '../../core/job.ts';
import { deal, Pile, pileCapacity, RecordBuffer, type StoredPile } from '../../geometry/cloud/pile.ts';
import { type OutputField, packRecords } from './pack-records.ts';

export interface PackRequest {
  outputs: readonly OutputField[];
  /** The blob of the cloud's source indices. */
  sourceIndices: string;
  first: number;
  count: number;
  /** Pile `n` takes the points from source index `n * pileCapacity`. Each count is where this run's records start. */
  piles: StoredPile[];
}

const STEPS_PER_PILE = 16;

/** Makes the records of a run of a cloud's points, and deals them by their places in the source file. */
export const PACK_PILES: StoreTask<PackRequest, null> = { name: 'pack-piles', load: async () => packPiles };

async function packPiles({ store }: Job, request: PackRequest): Promise<null> {
  const piles = request.piles.map((stored) => new Pile(store, stored));
  const { stride } = piles[0];
  const span = pileCapacity(stride);
  const step = Math.ceil(span / STEPS_PER_PILE);
  const [packed, dealt] = [new RecordBuffer(), new RecordBuffer()];
  for (let first = request.first, end = first + request.count; first < end; first += step) {
    const records = packed.take(Math.min(step, end - first), stride);
    await packRecords(store, request.outputs, first, records, stride);
    await store.read(request.sourceIndices, 4 * first, records.sourceIndices);
    await deal(records, pilesOf(records.sourceIndices, span), piles, dealt);
  }
  return null;
}

export function pilesOf(sourceIndices: Uint32Array, span: number): Uint32Array {
  const piles = new Uint32Array(sourceIndices.length);
  for (let i = 0; i < piles.length; i++) piles[i] = sourceIndices[i] / span;
  return piles;
}
