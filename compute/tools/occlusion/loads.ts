import { BLOCK_POINTS, blockCountOf, type Chunk } from '../../geometry/cloud/cloud.ts';
import { type Projection, projectionOf } from './projection.ts';
import type { Batch, View } from './views.ts';

/** A load also ends at this many tasks, which keeps its lists small when very many cameras see it. */
const MAX_LOAD_TASKS = 131_072;

/** A task is one block of points in one view: its projection, its first point in the load, and its point count. */
export const TASK_WORDS = 3;

/** Chunks that are uploaded together, and all that a batch of views has to do with them. */
export interface Load {
  chunks: Chunk[];
  pointCount: number;
  projections: Projection[];
  tasks: Uint32Array;
  /** Point-views that the tasks project. */
  work: number;
}

/** Finds which blocks each view may see. A chunk that none of them sees is never read. */
export class LoadPlanner {
  private readonly firstBlocks: number[] = [];

  constructor(
    private readonly chunks: Chunk[],
    private readonly blockBounds: Float32Array,
    private readonly maxPoints: number,
  ) {
    let blocks = 0;
    for (const chunk of chunks) {
      this.firstBlocks.push(blocks);
      blocks += blockCountOf(chunk);
    }
  }

  /** Yields each load with the share of the batch's chunks that it completes. */
  *loadsOf(batch: Batch): Generator<[Load, number]> {
    const viewsByChunk = new Map<number, View[]>();
    for (const view of batch.views) {
      for (const chunk of view.chunks) viewsByChunk.get(chunk)?.push(view) ?? viewsByChunk.set(chunk, [view]);
    }
    let load = new LoadBuilder();
    for (const [done, [index, views]] of [...viewsByChunk].sort(([a], [b]) => a - b).entries()) {
      const chunk = this.chunks[index];
      if (load.pointCount + chunk.count > this.maxPoints || load.taskCount > MAX_LOAD_TASKS) {
        if (load.taskCount > 0) yield [load.finish(), done / viewsByChunk.size];
        load = new LoadBuilder();
      }
      load.add(chunk, this.blockBounds.subarray(6 * this.firstBlocks[index]), views);
    }
    if (load.taskCount > 0) yield [load.finish(), 1];
  }
}

class LoadBuilder {
  pointCount = 0;
  private work = 0;
  private readonly chunks: Chunk[] = [];
  private readonly projections: Projection[] = [];
  private readonly tasks: number[] = [];

  get taskCount(): number {
    return this.tasks.length / TASK_WORDS;
  }

  add(chunk: Chunk, blockBounds: Float32Array, views: View[]): void {
    const projectionsBefore = this.projections.length;
    for (const view of views) {
      const tasksBefore = this.taskCount;
      for (let block = 0, first = 0; first < chunk.count; block++, first += BLOCK_POINTS) {
        if (!view.frustum.mayContain(blockBounds, 6 * block, chunk.origin)) continue;
        const count = Math.min(BLOCK_POINTS, chunk.count - first);
        this.tasks.push(this.projections.length, this.pointCount + first, count);
        this.work += count;
      }
      if (this.taskCount > tasksBefore) this.projections.push(projectionOf(view, chunk));
    }
    if (this.projections.length === projectionsBefore) return;
    this.chunks.push(chunk);
    this.pointCount += chunk.count;
  }

  finish(): Load {
    const { chunks, pointCount, projections, work } = this;
    return { chunks, pointCount, projections, tasks: Uint32Array.from(this.tasks), work };
  }
}
