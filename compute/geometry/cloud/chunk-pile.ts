import type { StoreTask } from '../../core/crew.ts';
import type { Job } from '../../core/job.ts';
import { decodeCoordinates } from '../records.ts';
import { cutChunks } from './cut-chunks.ts';
import { type CloudPart, type CloudTarget, PartWriter } from './part-writer.ts';
import { gatherRecords, Pile, pileCapacity, RecordBuffer, type StoredPile } from './pile.ts';
import { Reusable } from './reusable.ts';

export interface PileRequest {
  pile: StoredPile;
  target: CloudTarget;
  /** The cloud's number for the pile's first point. */
  first: number;
  /** Of the indexing, so far. */
  fraction: number;
}

/** Cuts a pile into chunks, writes their columns, and removes it. */
export const CHUNK_PILE: StoreTask<PileRequest, CloudPart> = { name: 'chunk-pile', load: async () => chunkPile };

interface Rooms {
  loaded: RecordBuffer;
  gathered: RecordBuffer;
  points: Reusable<Float64Array>;
}

/** Left by one pile for the next, and collected once the import is over. */
let spare: WeakRef<Rooms> | undefined;

async function chunkPile(job: Job, { pile: stored, target, first, fraction }: PileRequest): Promise<CloudPart> {
  const rooms = spare?.deref() ?? {
    loaded: new RecordBuffer(),
    gathered: new RecordBuffer(),
    points: new Reusable(Float64Array),
  };
  spare = undefined;
  const pile = new Pile(job.store, stored);
  const writer = new PartWriter(job.store, target, first);
  const capacity = pileCapacity(pile.stride);
  for (let done = 0; done < pile.count; done += capacity) {
    const records = await pile.read(done, capacity, rooms.loaded);
    for (const order of cutChunks(decodeCoordinates(records, target.layout, rooms.points.take(3 * records.count)))) {
      await writer.addChunk(gatherRecords(records, pile.stride, order, rooms.gathered));
      await job.advance('Indexing', fraction);
    }
  }
  await pile.remove();
  spare = new WeakRef(rooms);
  return writer.part;
}
