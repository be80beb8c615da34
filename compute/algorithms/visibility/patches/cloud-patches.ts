import type { Job } from '../../../core/job.ts';
import type { Store } from '../../../core/store.ts';
import type { CloudData } from '../../../geometry/cloud/cloud.ts';
import { inOrder, workersFor } from '../../../parallel/tasks.ts';
import type { Blocks } from '../blocks.ts';
import { FitPlanner } from './fit-plan.ts';
import type { FitRequest } from './fit-run.ts';
import { GROUP_WORDS, groupCountOf, PATCH_WORDS } from './patch.ts';
import { FIT_PATCHES } from './tasks.ts';

/** A typical cloud's. One of nothing but strays takes much more. */
const BYTES_PER_POINT = 8;
const CHUNKS_PER_TASK = 6;
const BYTES_PER_WORKER = 80e6;
const LEAST_SHARED_POINTS = 1_000_000;

interface StoredPatches {
  blob: string;
  offset: number;
  count: number;
  groups: Float32Array;
}

/** The patches of some of a cloud's chunks, in the store. */
export class CloudPatches {
  private readonly chunks = new Map<number, StoredPatches>();

  private constructor(private readonly store: Store) {}

  /** Each chunk's box in `boxes`, which is min x, y, z and max x, y, z, grows to hold its patches. */
  static async fit(
    job: Job,
    cloud: CloudData,
    blocks: Blocks,
    chunks: number[],
    boxes: Float64Array,
  ): Promise<CloudPatches> {
    const pointCount = chunks.reduce((sum, index) => sum + cloud.chunks[index].count, 0);
    await job.store.needRoom(BYTES_PER_POINT * pointCount);
    const fitted = new CloudPatches(job.store);
    const planner = new FitPlanner(cloud, blocks);
    function* requests(): Generator<FitRequest> {
      for (let first = 0; first < chunks.length; first += CHUNKS_PER_TASK) {
        const plans = chunks.slice(first, first + CHUNKS_PER_TASK).map((index) => planner.planFor(index));
        yield { positions: cloud.positions.blob, plans };
      }
    }
    const workers = pointCount < LEAST_SHARED_POINTS ? 1 : workersFor(job, BYTES_PER_WORKER);
    await job.advance('Fitting surfaces', 0);
    for await (const run of inOrder(job, FIT_PATCHES, requests(), workers)) {
      for (const { offset, count } of run.chunks) {
        const index = chunks[fitted.chunks.size];
        const groups = new Float32Array(GROUP_WORDS * groupCountOf(count));
        await job.store.read(run.blob, offset, groups);
        fitted.chunks.set(index, { blob: run.blob, offset: offset + groups.byteLength, count, groups });
        for (let at = 0; at < groups.length; at += GROUP_WORDS) {
          for (const [axis, origin] of cloud.chunks[index].origin.entries()) {
            boxes[6 * index + axis] = Math.min(boxes[6 * index + axis], origin + groups[at + axis]);
            boxes[6 * index + 3 + axis] = Math.max(boxes[6 * index + 3 + axis], origin + groups[at + 3 + axis]);
          }
        }
      }
      await job.advance('Fitting surfaces', fitted.chunks.size / chunks.length);
    }
    return fitted;
  }

  of(chunk: number): StoredPatches {
    const stored = this.chunks.get(chunk);
    if (!stored) throw new Error(`chunk ${chunk} has no patches`);
    return stored;
  }

  readPatches(chunk: number, into: Float32Array): Promise<void> {
    const { blob, offset } = this.of(chunk);
    return this.store.read(blob, offset, into);
  }

  readPatchOf(chunk: number, into: ArrayBufferView): Promise<void> {
    const { blob, offset, count } = this.of(chunk);
    return this.store.read(blob, offset + 4 * PATCH_WORDS * count, into);
  }

  async remove(): Promise<void> {
    for (const blob of new Set([...this.chunks.values()].map(({ blob }) => blob))) await this.store.remove(blob);
  }
}
