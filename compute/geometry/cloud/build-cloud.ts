import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { isFloat } from '../../core/scalars.ts';
import { counted, grouped } from '../../core/wording.ts';
import { MAX_COORDINATE } from '../build-mesh.ts';
import { decodeCoordinates, type RecordLayout, type Records, sequence } from '../records.ts';
import { type CloudData, MAX_CLOUD_POINTS } from './cloud.ts';
import { CloudWriter } from './cloud-writer.ts';
import { cutChunks } from './cut-chunks.ts';
import { deal, gatherRecords, type IndexedRecords, Pile, pileCapacity } from './pile.ts';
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

/**
 * Sorts a stream of point records into chunks, in constant memory. The records are spilled to scratch
 * space, dealt into regions until each fits in memory, and each region is cut into chunks.
 * A batch's bytes may be reused by its producer once the next is asked for.
 */
export async function buildCloud(
  job: Job,
  layout: RecordLayout,
  batches: AsyncIterable<Records> | Iterable<Records>,
): Promise<CloudData> {
  const all = await spill(job, layout, batches);
  const writer = await CloudWriter.create(job.store, layout);
  const capacity = pileCapacity(layout.stride);
  // Dealing and chunking each count for half of the progress.
  let dealt = all.count > capacity ? 0 : all.count;
  const advance = (): Promise<void> =>
    job.advance('Indexing', (Math.min(dealt, all.count) + writer.pointCount) / (2 * all.count));

  const chunk = async (pile: Pile): Promise<void> => {
    for (let first = 0; first < pile.count; first += capacity) {
      const records = await pile.read(first, capacity);
      for (const order of cutChunks(decodeCoordinates(records, layout))) {
        await writer.addChunk(gatherRecords(records, layout.stride, order));
        await advance();
      }
    }
    await pile.remove();
  };

  const divide = async (pile: Pile): Promise<void> => {
    if (pile.count <= capacity) return chunk(pile);
    const depth = Math.min(MAX_SPLIT_DEPTH, Math.ceil(Math.log2(pile.count / (REGION_FILL * capacity))));
    const tree = new SplitTree(await samplePoints(pile, layout), depth);
    const regions = await Pile.createMany(job.store, layout.stride, tree.regionCount);
    const step = Math.ceil(capacity / 4);
    for (let first = 0; first < pile.count; first += step) {
      const records = await pile.read(first, step);
      await deal(records, tree.regionsOf(decodeCoordinates(records, layout)), regions);
      dealt += records.count;
      await advance();
    }
    await pile.remove();
    // A region that took every point is mostly one repeated point, and no plane will divide it.
    for (const region of regions) await (region.count === pile.count ? chunk(region) : divide(region));
  };

  await divide(all);
  return writer.finish();
}

async function spill(
  job: Job,
  layout: RecordLayout,
  batches: AsyncIterable<Records> | Iterable<Records>,
): Promise<Pile> {
  const pile = await Pile.create(job.store, layout.stride);
  let read = 0;
  for await (const batch of batches) {
    checkCloudSize(read + batch.count);
    await pile.append(withFiniteCoordinates({ ...batch, sourceIndices: sequence(batch.count, read) }, layout));
    read += batch.count;
  }
  if (read > pile.count) job.warn(`dropped ${counted(read - pile.count, 'point')} with NaN or infinite coordinates`);
  return pile;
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

async function samplePoints(pile: Pile, layout: RecordLayout): Promise<Float64Array> {
  const sample = new Float64Array(3 * SAMPLE_RUNS * SAMPLE_RUN_POINTS);
  const spacing = Math.max(0, pile.count - SAMPLE_RUN_POINTS) / SAMPLE_RUNS;
  for (let run = 0; run < SAMPLE_RUNS; run++) {
    const records = await pile.read(Math.floor(run * spacing), SAMPLE_RUN_POINTS);
    sample.set(decodeCoordinates(records, layout), 3 * run * SAMPLE_RUN_POINTS);
  }
  return sample;
}
