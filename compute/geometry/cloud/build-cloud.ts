import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { isFloat } from '../../core/scalars.ts';
import { counted, grouped } from '../../core/wording.ts';
import { elementBytes } from '../attribute.ts';
import { MAX_COORDINATE } from '../build-mesh.ts';
import { decodeCoordinates, type RecordLayout, type Records, sequence } from '../records.ts';
import { type CloudData, MAX_CLOUD_POINTS } from './cloud.ts';
import { CloudWriter } from './cloud-writer.ts';
import { cutChunks } from './cut-chunks.ts';
import { deal, gatherRecords, type IndexedRecords, Pile, pileCapacity, RecordBuffer } from './pile.ts';
import { Reusable } from './reusable.ts';
import { SplitTree } from './split-tree.ts';

const MAX_SPLIT_DEPTH = 8;
const SAMPLE_RUNS = 1024;
const SAMPLE_RUN_POINTS = 8;
/** Regions are aimed this far under a pile's capacity, since a sample only estimates their size. */
const REGION_FILL = 0.8;

export function checkCloudSize(count: number): void {
  if (count > MAX_CLOUD_POINTS) {
    throw new InputError(`the cloud has more than ${grouped(MAX_CLOUD_POINTS)} points, which is the limit`);
  }
}

/** What a reader knows before it starts. */
export interface Foresight {
  /** About how many records there will be, for checking the room on the disk. */
  count: number;
  /** Reads any run of them. The count must then be exact. */
  read?: (first: number, count: number) => Promise<Records>;
}

type Batches = AsyncIterable<Records> | Iterable<Records>;

/**
 * Sorts a stream of point records into chunks, in constant memory. The records are dealt into regions
 * in scratch space until each fits in memory, and each region is cut into chunks.
 * A batch's bytes may be reused by its producer once the next is asked for.
 */
export async function buildCloud(
  job: Job,
  layout: RecordLayout,
  batches: Batches,
  foresight?: Foresight,
): Promise<CloudData> {
  if (foresight) await job.store.needRoom(roomToBuild(layout, foresight));
  const capacity = pileCapacity(layout.stride);
  const [loaded, gathered, points] = [new RecordBuffer(), new RecordBuffer(), new Reusable(Float64Array)];
  const pointsOf = (records: Records): Float64Array =>
    decodeCoordinates(records, layout, points.take(3 * records.count));
  const plan = async ({ count, read }: Foresight): Promise<SplitTree> => {
    if (count <= capacity || !read) return new SplitTree(new Float64Array(0), 0);
    const depth = Math.min(MAX_SPLIT_DEPTH, Math.ceil(Math.log2(count / (REGION_FILL * capacity))));
    return new SplitTree(await samplePoints(layout, count, read), depth);
  };
  const dealInto = async (tree: SplitTree, pieces: AsyncIterable<IndexedRecords>): Promise<Pile[]> => {
    const regions = await Pile.createMany(job.store, layout.stride, tree.regionCount);
    for await (const records of pieces) {
      if (regions.length === 1) await regions[0].append(records);
      else await deal(records, tree.regionsOf(pointsOf(records)), regions, gathered);
    }
    return regions;
  };

  const piles = await dealInto(await plan(foresight ?? { count: 0 }), indexed(job, layout, batches));
  const total = piles.reduce((sum, { count }) => sum + count, 0);
  // The count is known only now, with the first pile already on the disk.
  if (!foresight) await job.store.needRoom(roomToBuild(layout, { count: total }) - total * (layout.stride + 4));
  const writer = await CloudWriter.create(job.store, layout);
  const toDeal = piles.reduce((sum, { count }) => sum + (count > capacity ? count : 0), 0);
  let dealt = 0;
  const advance = (): Promise<void> =>
    job.advance('Indexing', (Math.min(dealt, toDeal) + writer.pointCount) / (toDeal + total));

  const chunk = async (pile: Pile): Promise<void> => {
    for (let first = 0; first < pile.count; first += capacity) {
      const records = await pile.read(first, capacity, loaded);
      for (const order of cutChunks(pointsOf(records))) {
        await writer.addChunk(gatherRecords(records, layout.stride, order, gathered));
        await advance();
      }
    }
    await pile.remove();
  };

  async function* piecesOf(pile: Pile): AsyncGenerator<IndexedRecords> {
    const step = Math.ceil(capacity / 8);
    for (let first = 0; first < pile.count; first += step) {
      yield await pile.read(first, step, loaded);
      dealt += step;
      await advance();
    }
  }

  const divide = async (pile: Pile): Promise<void> => {
    if (pile.count <= capacity) return chunk(pile);
    const tree = await plan({ count: pile.count, read: (first, count) => pile.read(first, count) });
    const regions = await dealInto(tree, piecesOf(pile));
    await pile.remove();
    // A region that took every point is mostly one repeated point, and no plane will divide it.
    for (const region of regions) await (region.count === pile.count ? chunk(region) : divide(region));
  };

  for (const pile of piles) await divide(pile);
  return writer.finish();
}

/** The most that is on the disk at once: the finished columns, or the piles that are being dealt. */
function roomToBuild({ stride, coordinates, fields }: RecordLayout, { count, read }: Foresight): number {
  const finished = [coordinates, ...fields].reduce((sum, field) => sum + elementBytes(field), 16);
  const piled = stride + 4;
  const inHand = Math.min(count, pileCapacity(stride)) * piled;
  return count * Math.max(finished, read ? piled : 2 * piled) + inHand;
}

async function* indexed(job: Job, layout: RecordLayout, batches: Batches): AsyncGenerator<IndexedRecords> {
  let [read, kept] = [0, 0];
  for await (const batch of batches) {
    checkCloudSize(read + batch.count);
    const records = withFiniteCoordinates({ ...batch, sourceIndices: sequence(batch.count, read) }, layout);
    read += batch.count;
    kept += records.count;
    yield records;
  }
  if (read > kept) job.warn(`dropped ${counted(read - kept, 'point')} with NaN or infinite coordinates`);
}

function withFiniteCoordinates(records: IndexedRecords, layout: RecordLayout): IndexedRecords {
  if (!isFloat(layout.coordinates.type)) return records;
  const points = decodeCoordinates(records, layout);
  const finite = new Uint32Array(records.count);
  let count = 0;
  for (let i = 0; i < records.count; i++) {
    const size = Math.abs(points[3 * i]) + Math.abs(points[3 * i + 1]) + Math.abs(points[3 * i + 2]);
    if (size <= MAX_COORDINATE) finite[count++] = i;
  }
  return count === records.count ? records : gatherRecords(records, layout.stride, finite.subarray(0, count));
}

async function samplePoints(
  layout: RecordLayout,
  count: number,
  read: NonNullable<Foresight['read']>,
): Promise<Float64Array> {
  const sample = new Float64Array(3 * SAMPLE_RUNS * SAMPLE_RUN_POINTS);
  const spacing = Math.max(0, count - SAMPLE_RUN_POINTS) / SAMPLE_RUNS;
  let filled = 0;
  for (let run = 0; run < SAMPLE_RUNS; run++) {
    const records = await read(Math.floor(run * spacing), SAMPLE_RUN_POINTS);
    const finite = withFiniteCoordinates({ ...records, sourceIndices: sequence(records.count) }, layout);
    sample.set(decodeCoordinates(finite, layout), filled);
    filled += 3 * finite.count;
  }
  return sample.subarray(0, filled);
}
