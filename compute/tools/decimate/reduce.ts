import type { Advance } from '../../gpu/nearest.ts';
import type { ToolContext } from '../declaration.ts';
import { BatchJoiner, batchesOf, type Capacity } from './batches.ts';
import type { CollapseRules, Collapser, WorkMesh } from './collapser.ts';
import { CpuCollapser } from './cpu.ts';
import { CORNER_BYTES, FIELD_BYTES, GpuCollapser, MAX_GPU_VERTICES, VERTEX_BYTES } from './gpu.ts';
import { collapseTo } from './passes.ts';

/** What a triangle and half a vertex take on the device and on their way there, without attributes. */
const BYTES_PER_TRIANGLE = 180;
const LEAST_BATCH_TRIANGLES = 4096;
/** Batches stop at this share of one batch's size, so that the last and coarsest collapses are ordered over the whole mesh. */
const HANDOVER = 0.7;
/** At this many times the target, the quadrics start afresh from the mesh as it then is, which measurably lowers the error. */
const RESTART = 2.5;
const MAX_TURNS = 12;

/** What a run notes besides its result. */
export interface Trace {
  passes: number;
  batches: number;
  /** Each vertex's patch in the first cut. It is filled in if given. */
  patches?: Uint32Array;
}

function capacityOf({ job, gpu }: ToolContext, { channelCount }: WorkMesh): Capacity {
  const fieldBytes = FIELD_BYTES * (channelCount + 1);
  const binding = gpu?.gpu.maxBindingBytes ?? 2 ** 30;
  const affordable = Math.max(LEAST_BATCH_TRIANGLES, job.memoryBudget / (BYTES_PER_TRIANGLE + fieldBytes / 2));
  const triangles = Math.floor(Math.min(affordable, binding / (3 * CORNER_BYTES)));
  return {
    triangles,
    vertices: Math.floor(Math.min(0.6 * affordable, MAX_GPU_VERTICES, binding / Math.max(VERTEX_BYTES, fieldBytes))),
  };
}

/** Collapses a mesh to at most `target` triangles, or as far as the rules allow. A mesh that does not fit goes in batches, cut anew each turn. */
export async function reduce(
  context: ToolContext,
  start: WorkMesh,
  rules: CollapseRules,
  target: number,
  trace: Trace,
  advance: Advance,
): Promise<WorkMesh> {
  const { gpu, clock } = context;
  const capacity = capacityOf(context, start);
  const handover = HANDOVER * Math.min(capacity.triangles, 2 * capacity.vertices);
  const toRemove = start.indices.length / 3 - target;
  let removed = 0;
  let mesh = start;

  for (let turn = 0, isLast = false; !isLast && mesh.indices.length > 3 * target; turn++) {
    const count = mesh.indices.length / 3;
    // The first turn leaves work for a second, which thins out the vertices that its cuts had locked.
    const batchedGoal =
      1.5 * target <= handover && count > handover
        ? handover
        : turn === 0
          ? Math.sqrt(count * Math.max(1, target))
          : target;
    const joiner = new BatchJoiner(mesh);
    const batches = batchesOf(mesh, capacity, turn);
    const notesPatches = trace.batches === 0;
    let firstPatch = 0;
    for (;;) {
      const { done, value: batch } = await clock.time('batch', () => batches.next());
      if (done) break;
      const size = batch.mesh.indices.length / 3;
      isLast = size === count && !(target > 0 && count > 2 * RESTART * target);
      const goal =
        size < count ? Math.floor((size * batchedGoal) / count) : Math.floor(target * (isLast ? 1 : RESTART));
      const progress = { triangles: size, passes: 0 };
      const tick = (): Promise<void> => advance((removed + size - progress.triangles) / toRemove);
      const collapser: Collapser = await clock.time('collapse', () =>
        gpu ? new GpuCollapser(gpu, batch.mesh, rules, tick) : new CpuCollapser(batch.mesh, rules, tick),
      );
      const notePatches = async (): Promise<void> => {
        if (!trace.patches || !notesPatches || progress.passes > 1) return;
        const patches = await collapser.readPatches();
        for (const [local, patch] of patches.entries()) trace.patches[batch.vertices[local]] = firstPatch + patch;
        firstPatch += 1 + patches.reduce((most, patch) => Math.max(most, patch));
      };
      await clock.time('collapse', async () => {
        await collapseTo(collapser, progress, goal, notePatches);
        joiner.add(batch, await collapser.read());
      });
      collapser.release();
      removed += size - progress.triangles;
      trace.passes += progress.passes;
      trace.batches++;
    }
    mesh = joiner.finish();
    isLast ||= turn + 1 === MAX_TURNS || (turn > 0 && mesh.indices.length > 0.999 * 3 * count);
  }
  return mesh;
}
