import type { StoreTask } from '../../core/crew.ts';
import type { Job } from '../../core/job.ts';
import { decodeCoordinates, type RecordLayout } from '../records.ts';
import { scatterWords } from '../reorder.ts';
import { cutChunks } from './cut-chunks.ts';
import { type CloudPart, type CloudTarget, PartWriter } from './part-writer.ts';
import { type IndexedRecords, Pile, pileCapacity, RecordBuffer, runOfRecords, type StoredPile } from './pile.ts';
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

class Rooms {
  readonly sorted = new RecordBuffer();
  readonly points = new Reusable(Float64Array);
  readonly places = new Reusable(Uint32Array);
  readonly sourceIndices = new Reusable(Uint32Array);
}

/** Left by one pile for the next, and collected once the import is over. */
let spare: WeakRef<Rooms> | undefined;

async function chunkPile(job: Job, { pile: stored, target, first, fraction }: PileRequest): Promise<CloudPart> {
  const rooms = spare?.deref() ?? new Rooms();
  spare = undefined;
  const pile = new Pile(job.store, stored);
  const writer = new PartWriter(job.store, target, first);
  const capacity = pileCapacity(pile.stride);
  for (let done = 0; done < pile.count; done += capacity) {
    for (const records of await chunksOf(pile, done, Math.min(capacity, pile.count - done), target.layout, rooms)) {
      await writer.addChunk(records);
      await job.advance('Indexing', fraction);
    }
  }
  await pile.remove();
  spare = new WeakRef(rooms);
  return writer.part;
}

/** Reads the records twice, for their coordinates and then into their places, which is quicker than holding them. */
async function chunksOf(
  pile: Pile,
  first: number,
  count: number,
  layout: RecordLayout,
  rooms: Rooms,
): Promise<IndexedRecords[]> {
  const points = rooms.points.take(3 * count);
  await pile.forEachPiece(first, count, (piece, done) => decodeCoordinates(piece, layout, points.subarray(3 * done)));
  const [sorted, places] = [rooms.sorted.take(count, pile.stride), rooms.places.take(count)];
  let next = 0;
  const chunks = cutChunks(points).map((order) => {
    for (let i = 0; i < order.length; i++) places[order[i]] = next + i;
    next += order.length;
    return runOfRecords(sorted, pile.stride, next - order.length, order.length);
  });
  await pile.readInto(first, places, sorted.bytes);
  scatterWords(await pile.readSourceIndices(first, rooms.sourceIndices.take(count)), places, sorted.sourceIndices);
  return chunks;
}
