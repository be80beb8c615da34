import { BLOCK_POINTS, type Chunk, type CloudData } from '../../geometry/cloud/cloud.ts';
import { Reusable } from '../../geometry/cloud/reusable.ts';
import type { Blocks } from './blocks.ts';
import type { Subview } from './camera-views.ts';
import type { PassPlan } from './method.ts';
import { roomOf } from './resident-points.ts';

/** A point batch also ends at these, which keeps its lists small when very many cameras see it. */
const MAX_BATCH_TASKS = 131_072;
const MAX_BATCH_MASK_WORDS = 2 ** 19;

/**
 * A task is a run of a chunk's points, surfels or triangles in one view: its pair, its start, its length and a detail.
 * For points, the detail is where their bits start in the masks.
 */
export const TASK_WORDS = 4;

export interface LoadedChunk {
  index: number;
  chunk: Chunk;
  /** Among the resident points. */
  firstPoint: number;
  /** Among the point batch's surfels or triangles. */
  firstElement: number;
}

/** One chunk in one view. */
export interface ChunkInView<V extends Subview> extends LoadedChunk {
  view: V;
  /** Where its mask starts. That has a bit for each of the chunk's points, which is set if the view sees it. */
  firstWord: number;
}

/** Chunks that are worked on together, and all that a batch of views has to do with them. */
export interface PointBatch<V extends Subview> {
  chunks: LoadedChunk[];
  /** In the order of their chunks. */
  pairs: ChunkInView<V>[];
  tasks: Uint32Array;
  pointCount: number;
  elementCount: number;
  maskWords: number;
  /** The sum of the tasks' lengths. */
  work: number;
  /** The fraction of the batch's chunks that it completes. */
  fraction: number;
}

export type TaskSource<V> = (
  view: V,
  chunk: number,
  add: (first: number, count: number, detail?: number) => void,
) => void;

export function maskWordsOf({ count }: Chunk): number {
  return Math.ceil(count / 32);
}

/** A task for each block of points that a view may see. */
export function blockTasks({ chunks }: CloudData, blocks: Blocks): TaskSource<Pick<Subview, 'frustum'>> {
  return ({ frustum }, index, add) => {
    const [{ count, origin }, boxes] = [chunks[index], blocks.boundsOf(index)];
    for (let at = 0, first = 0; first < count; at += 6, first += BLOCK_POINTS)
      if (frustum.mayContain(boxes, at, origin)) add(first, Math.min(BLOCK_POINTS, count - first));
  };
}

/** A surfel or a triangle takes as much memory as this many points. */
const ELEMENT_POINTS = 4;

/** A chunk for which no view has a task is never read. */
export function* pointBatchesOf<V extends Subview>(
  { views, chunks, tasksOf, elementsOf }: PassPlan<V>,
  maxPoints: number,
  place: (chunk: number) => number = () => 0,
): Generator<PointBatch<V>> {
  const elementCountOf = (chunk: number): number => elementsOf?.(chunk).count ?? 0;
  const viewsByChunk = new Map<number, V[]>();
  for (const view of views) {
    for (const chunk of view.chunks) viewsByChunk.get(chunk)?.push(view) ?? viewsByChunk.set(chunk, [view]);
  }
  const empty = (): Omit<PointBatch<V>, 'tasks' | 'fraction'> & { tasks: number[] } => ({
    chunks: [],
    pairs: [],
    tasks: [],
    pointCount: 0,
    elementCount: 0,
    maskWords: 0,
    work: 0,
  });
  let pointBatch = empty();
  for (const [done, [index, seeing]] of [...viewsByChunk].sort(([a], [b]) => a - b).entries()) {
    const chunk = chunks[index];
    const size =
      pointBatch.pointCount + roomOf(chunk) + ELEMENT_POINTS * (pointBatch.elementCount + elementCountOf(index));
    const isFull =
      pointBatch.tasks.length > TASK_WORDS * MAX_BATCH_TASKS || pointBatch.maskWords > MAX_BATCH_MASK_WORDS;
    if (pointBatch.tasks.length > 0 && (size > maxPoints || isFull) && maxPoints < Infinity) {
      yield { ...pointBatch, tasks: new Uint32Array(pointBatch.tasks), fraction: done / viewsByChunk.size };
      pointBatch = empty();
    }
    const { pairs, tasks } = pointBatch;
    let loaded: LoadedChunk | undefined;
    for (const view of seeing) {
      const tasksBefore = tasks.length;
      tasksOf(view, index, (first, count, detail = pointBatch.maskWords + first / 32) => {
        tasks.push(pairs.length, first, count, detail);
        pointBatch.work += count;
      });
      if (tasks.length === tasksBefore) continue;
      loaded ??= { index, chunk, firstPoint: place(index), firstElement: pointBatch.elementCount };
      pairs.push({ ...loaded, view, firstWord: pointBatch.maskWords });
      pointBatch.maskWords += maskWordsOf(chunk);
    }
    if (!loaded) continue;
    pointBatch.chunks.push(loaded);
    pointBatch.pointCount += roomOf(chunk);
    pointBatch.elementCount += elementCountOf(index);
  }
  if (pointBatch.tasks.length > 0 || maxPoints === Infinity)
    yield { ...pointBatch, tasks: new Uint32Array(pointBatch.tasks), fraction: 1 };
}

/** A pass as one point batch, which may be empty. */
export function wholeBatchOf<V extends Subview>(plan: PassPlan<V>): PointBatch<V> {
  const [whole] = pointBatchesOf(plan, Infinity);
  return whole;
}

/** Two arrays that loads use in turn, since one point batch's answers are read while the next is on its way. */
export class DoubleBuffer<T extends Float32Array | Uint32Array> {
  private readonly arrays: Reusable<T>[];

  constructor(arrayType: new (length: number) => T) {
    this.arrays = [new Reusable(arrayType), new Reusable(arrayType)];
  }

  take(length: number): T {
    return this.arrays.reverse()[0].take(length);
  }
}
