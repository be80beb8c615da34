import type { Job } from '../../../core/job.ts';
import type { Store } from '../../../core/store.ts';
import type { Chunk, CloudData, SurfelRun } from '../../../geometry/cloud/cloud.ts';
import { Reusable } from '../../../geometry/cloud/reusable.ts';
import { inOrder, workersFor } from '../../../parallel/tasks.ts';
import { Blocks, chunkBoxesOf } from '../blocks.ts';
import type { PointColumn, StoredAt } from '../resident-points.ts';
import { groupCountOf, type Occluder, type StoredElements } from '../surface/occluder.ts';
import { FitPlanner } from './fit-plan.ts';
import type { FitRequest } from './fit-run.ts';
import { GROUP_WORDS, SURFEL_WORDS } from './sizes.ts';
import type { ChunkSurfels } from './surfel.ts';
import { FIT_SURFELS } from './tasks.ts';

/** A typical cloud's. One of nothing but strays takes much more. */
const BYTES_PER_POINT = 6;
const MAX_CHUNKS_PER_TASK = 24;
const LEAST_TASKS = 8;
const BYTES_PER_WORKER = 60e6;
const LEAST_SHARED_POINTS = 1_000_000;

/** The surfels of some of a cloud's chunks, in the store. */
export class CloudSurfels implements Occluder {
  readonly kind = 'surfels';
  readonly elementWords = SURFEL_WORDS;
  readonly columns: PointColumn[] = [{ name: 'surfelOf', pointBytes: 2, storedAt: (chunk) => this.surfelOfAt(chunk) }];
  /** Min x, y, z and max x, y, z of every chunk's points and surfels. */
  readonly boxes: Float64Array;
  private readonly stored = new Map<number, StoredElements>();
  private readonly runs: SurfelRun[] = [];
  private readonly memory = { surfels: new Reusable(Float32Array), surfelOf: new Reusable(Uint16Array) };

  private constructor(
    private readonly store: Store,
    private readonly source: CloudData,
  ) {
    this.boxes = chunkBoxesOf(source);
  }

  /** Fits those of `chunks` that the cloud does not carry surfels for, on every core. */
  static async of(job: Job, cloud: CloudData, chunks: number[]): Promise<CloudSurfels> {
    const surfels = new CloudSurfels(job.store, cloud);
    const cached = cloud.surfels?.fittedTo.blob === cloud.positions.blob ? cloud.surfels.runs : [];
    for (const run of cached) if (isWhole(run, cloud)) await surfels.add(run);
    const missing = chunks.filter((index) => !surfels.stored.has(index)).sort((a, b) => a - b);
    if (missing.length === 0) return surfels;

    const pointCount = missing.reduce((sum, index) => sum + cloud.chunks[index].count, 0);
    await job.store.needRoom(BYTES_PER_POINT * pointCount);
    const planner = new FitPlanner(cloud, await Blocks.of(job.store, cloud));
    const perTask = Math.min(MAX_CHUNKS_PER_TASK, Math.ceil(missing.length / LEAST_TASKS));
    function* requests(): Generator<FitRequest> {
      for (let first = 0; first < missing.length; first += perTask) {
        const plans = missing.slice(first, first + perTask).map((index) => planner.planFor(index));
        yield { positions: cloud.positions.blob, plans };
      }
    }
    const workers = pointCount < LEAST_SHARED_POINTS ? 1 : workersFor(job, BYTES_PER_WORKER);
    let done = 0;
    await job.advance('Fitting surfaces', 0);
    for await (const run of inOrder(job, FIT_SURFELS, requests(), workers)) {
      await surfels.add(run);
      done += run.chunks.length;
      await job.advance('Fitting surfaces', done / missing.length);
    }
    return surfels;
  }

  /** The cloud, carrying these surfels. */
  get cloud(): CloudData {
    const { source, runs } = this;
    return runs.length > 0 ? { ...source, surfels: { fittedTo: source.positions, runs } } : source;
  }

  get chunks(): Chunk[] {
    return this.source.chunks;
  }

  of(chunk: number): StoredElements {
    const stored = this.stored.get(chunk);
    if (!stored) throw new Error(`chunk ${chunk} has no surfels`);
    return stored;
  }

  /** The result is valid until the next call. */
  async read(chunk: number): Promise<ChunkSurfels> {
    const surfels = this.memory.surfels.take(SURFEL_WORDS * this.of(chunk).count);
    const surfelOf = this.memory.surfelOf.take(this.chunks[chunk].count);
    const [elements, column] = [this.of(chunk), this.surfelOfAt(chunk)];
    await this.store.read(elements.blob, elements.offset, surfels);
    await this.store.read(column.blob, column.offset, surfelOf);
    return { surfels, surfelOf };
  }

  private surfelOfAt(chunk: number): StoredAt {
    const { blob, offset, count } = this.of(chunk);
    return { blob, offset: offset + 4 * SURFEL_WORDS * count };
  }

  private async add(run: SurfelRun): Promise<void> {
    const [{ boxes }, { blob }] = [this, run.content];
    this.runs.push(run);
    let offset = 0;
    for (const [place, index] of run.chunks.entries()) {
      const [count, chunk] = [run.counts[place], this.source.chunks[index]];
      const groups = new Float32Array(GROUP_WORDS * groupCountOf(count));
      await this.store.read(blob, offset, groups);
      this.stored.set(index, { blob, offset: offset + groups.byteLength, count, groups });
      offset += bytesOf(count, chunk);
      for (let at = 0; at < groups.length; at += GROUP_WORDS) {
        for (let axis = 0; axis < 3; axis++) {
          boxes[6 * index + axis] = Math.min(boxes[6 * index + axis], chunk.origin[axis] + groups[at + axis]);
          boxes[6 * index + 3 + axis] = Math.max(
            boxes[6 * index + 3 + axis],
            chunk.origin[axis] + groups[at + 3 + axis],
          );
        }
      }
    }
  }
}

function bytesOf(surfelCount: number, chunk: Chunk): number {
  return 4 * (GROUP_WORDS * groupCountOf(surfelCount) + SURFEL_WORDS * surfelCount) + 2 * chunk.count;
}

/** A run from a damaged project is fitted again. */
function isWhole({ content, chunks, counts }: SurfelRun, cloud: CloudData): boolean {
  if (chunks.some((index) => index >= cloud.chunks.length)) return false;
  return chunks.reduce((sum, index, place) => sum + bytesOf(counts[place], cloud.chunks[index]), 0) === content.bytes;
}
