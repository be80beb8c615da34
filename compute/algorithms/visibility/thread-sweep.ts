// The CPU path: each thread takes whole views, and reads from the store the blocks that they may see.
import { parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray, toShared } from '../../parallel/shared-arrays.ts';
import { createHeap } from '../../parallel/simd.ts';
import type { CameraBatch, Subview } from './camera-views.ts';
import { packedLenses } from './gpu-point-batch.ts';
import { type Method, type PassPlan, PROJECTING, type Scene, type TestedBatch } from './method.ts';
import { maskWordsOf, type PointBatch, TASK_WORDS, wholeBatchOf } from './point-batches.ts';
import { createWorkspace, type PairWork, type Pass, SWEEP_VIEWS } from './thread-sweep.loop.ts';

/** Each batch is under way while the caller takes the answers of the one before. */
export async function* sweepOnThreads<V extends Subview>(
  { context: { job, clock } }: Scene,
  method: Method<V>,
  batches: CameraBatch<V>[],
): AsyncGenerator<TestedBatch<V>> {
  const heap = createHeap();
  const mostCells = batches.flatMap(({ views }) => views).reduce((most, { cells }) => Math.max(most, cells), 0);
  const workspaces = Array.from({ length: job.pool?.size ?? 1 }, () =>
    createWorkspace(heap, method.cellBytes * mostCells),
  );
  const maskMemory = [0, 1].map(() => sharedArray(Uint32Array, 0));
  let running: Promise<unknown> = Promise.resolve();
  try {
    for (const [batch, { views }] of batches.entries()) {
      const { drawing, testing } = method.passesOf(views);
      const [drawn, pointBatch] = await clock.time('plan', () => {
        const tested = wholeBatchOf(testing);
        return [drawing.tasksOf === testing.tasksOf ? tested : wholeBatchOf(drawing), tested];
      });
      const words = method.maskSets * pointBatch.maskWords;
      if (maskMemory[batch % 2].length < words) maskMemory[batch % 2] = sharedArray(Uint32Array, 2 * words);
      const masks = maskMemory[batch % 2].subarray(0, words);
      const work = {
        module: method.module,
        heap,
        workspaces,
        taken: sharedArray(Int32Array, 1),
        cellBytes: views.map(({ cells }) => method.cellBytes * cells),
        draw: passOf(drawing, drawn),
        test: passOf(testing, pointBatch),
        masks,
        maskWords: pointBatch.maskWords,
      };
      await running;
      const progress: [number, number] = [batch / batches.length, (batch + 1) / batches.length];
      const done = clock.time('project', () =>
        parallelFor(job, SWEEP_VIEWS, views.length, work, { stage: PROJECTING, progress, grain: 1 }),
      );
      // A failure is raised when its masks are asked for.
      running = done.catch(() => undefined);
      yield { batch, pointBatch, masks: () => done.then(() => masks) };
    }
  } finally {
    await running;
  }
}

function passOf<V extends Subview>(plan: PassPlan<V>, { pairs, tasks }: PointBatch<V>): Pass {
  const byView = new Map(plan.views.map((view): [V, PairWork[]] => [view, []]));
  let endTask = 0;
  for (const [pair, { view, index, chunk, firstWord }] of pairs.entries()) {
    const firstTask = endTask;
    while (tasks[TASK_WORDS * endTask] === pair) endTask++;
    byView.get(view)?.push({
      pair,
      firstTask,
      endTask,
      firstWord,
      words: maskWordsOf(chunk),
      columns: plan.columns.map(({ pointBytes, storedAt }) => ({ ...storedAt(index), pointBytes })),
      elements: plan.elementsOf?.(index),
    });
  }
  return {
    kernel: plan.kernel,
    projections: toShared(plan.packProjections(pairs)),
    lenses: toShared(packedLenses(pairs)),
    pairCount: pairs.length,
    tasks: toShared(tasks),
    pairs: [...byView.values()],
  };
}
