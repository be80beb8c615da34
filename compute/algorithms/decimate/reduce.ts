import type { ComputeContext } from '../context.ts';
import type { Advance } from '../spatial/nearest-triangles.ts';
import { BatchJoiner, batchesOf, type Capacity, type MeshBatch } from './batches.ts';
import { withChannelsOf } from './channels.ts';
import type { CollapseRules } from './collapser.ts';
import { CpuCollapser } from './cpu.ts';
import { startGuard } from './editing.ts';
import { collapseTo } from './passes.ts';
import type { Prepared } from './prepare.ts';
import type { DecimateSpace } from './space.ts';
import { CORNER_BYTES, FIELD_BYTES, MAX_GPU_VERTICES, VERTEX_BYTES } from './upload-mesh.ts';
import type { WorkMesh } from './work-mesh.ts';

/** What a triangle and half a vertex take on the device and on their way there, without attributes. */
const BYTES_PER_TRIANGLE = 180;
const LEAST_BATCH_TRIANGLES = 4096;
/** Batches stop at this fraction of one batch's size, so that the last and coarsest collapses are ordered over the whole mesh. */
const HANDOVER = 0.7;
/** At this many times the target, the quadrics start afresh from the mesh as it then is, which measurably lowers the error. */
const RESTART = 2.5;
/** Early collapses are costed roughly down to this many triangles. On a coarser mesh that would cost small features. */
const LEAST_ROUGH_TRIANGLES = 100_000;
/** A large mesh stops on its way at this many times the target, where it can stand in for the original. */
const REFERENCE = 10;
/** A guard's boxes only grow, so it is made anew after a reduction by this much. */
const GUARDED_REDUCTION = 3;
const KEPT_STAGES = 3;
const MAX_TURNS = 24;

/** What a run notes besides its result. */
export interface Trace {
  passes: number;
  batches: number;
  /** Each vertex's patch in the first cut. It is filled in if given. */
  patches?: Uint32Array;
}

export interface CollapseRun {
  context: ComputeContext;
  space: DecimateSpace;
  prepared: Prepared;
  rules: CollapseRules;
  trace: Trace;
}

function capacityOf({ job, gpu }: ComputeContext, { channelCount }: WorkMesh): Capacity {
  const fieldBytes = FIELD_BYTES * (channelCount + 1);
  const binding = gpu?.gpu.maxBindingBytes ?? 2 ** 30;
  const affordable = Math.max(LEAST_BATCH_TRIANGLES, job.memoryBudget / (BYTES_PER_TRIANGLE + fieldBytes / 2));
  const triangles = Math.floor(Math.min(affordable, binding / (3 * CORNER_BYTES)));
  return {
    triangles,
    vertices: Math.floor(Math.min(0.6 * affordable, MAX_GPU_VERTICES, binding / Math.max(VERTEX_BYTES, fieldBytes))),
  };
}

/** How far one batch is to go. An early goal is on the way to a far lower one, so it need not be met exactly. */
interface Goal {
  triangles: number;
  isEarly: boolean;
}

/**
 * Collapses a mesh to at most `target` triangles, or as far as the rules allow. A mesh that does not fit goes in
 * batches, cut anew each turn. Returns the meshes that the last few turns left, the result last.
 */
export async function reduce(
  { context, space, prepared, trace }: CollapseRun,
  start: WorkMesh,
  rules: CollapseRules,
  target: number,
  advance: Advance,
): Promise<WorkMesh[]> {
  const capacity = capacityOf(context, start);
  const handover = HANDOVER * Math.min(capacity.triangles, 2 * capacity.vertices);
  const toRemove = start.indices.length / 3 - target;
  const mayBeRough = start.channelCount === 0 && !rules.usesVolume;
  let removed = 0;
  let mesh = start;
  let stages = [start];

  for (let turn = 0, isLast = false; !isLast && mesh.indices.length > 3 * target; turn++) {
    const count = mesh.indices.length / 3;
    await advance(removed / toRemove);
    mesh = await withChannelsOf(space, prepared.work, mesh);
    const isGuarded = rules.avoidsCrossings === true;
    const restarts = target > 0 && count > 2 * RESTART * target;
    const referenceGoal =
      count > 2 * Math.max(REFERENCE * target, LEAST_ROUGH_TRIANGLES)
        ? Math.max(REFERENCE * target, LEAST_ROUGH_TRIANGLES)
        : 0;
    const earlyGoal = Math.max(RESTART * target, referenceGoal, isGuarded ? count / GUARDED_REDUCTION : 0);
    // The first turn leaves work for a second, which thins out the vertices that its cuts had locked.
    const batchedGoal =
      1.5 * target <= handover && count > handover
        ? handover
        : turn === 0
          ? Math.sqrt(count * Math.max(1, target))
          : target;
    const goalOf = ({ mesh: { indices }, lockedTriangles }: MeshBatch): Goal => {
      const size = indices.length / 3;
      if (size === count) return { triangles: Math.floor(restarts ? earlyGoal : target), isEarly: restarts };
      // The rest of a batch must not be reduced further to make up for what is locked.
      const spared = batchedGoal > target ? lockedTriangles : 0;
      return {
        triangles: Math.floor(spared + ((size - spared) * batchedGoal) / count),
        isEarly: target > 0 && batchedGoal > 2 * target,
      };
    };

    const joiner = new BatchJoiner(space, mesh);
    const patches = trace.patches && trace.batches === 0 ? new PatchNotes(trace.patches) : undefined;
    const collapseBatch = async (batch: MeshBatch): Promise<void> => {
      const size = batch.mesh.indices.length / 3;
      const { triangles, isEarly } = goalOf(batch);
      const batchRules = {
        ...rules,
        isRough: isEarly && mayBeRough && (size < count ? batchedGoal : triangles) >= LEAST_ROUGH_TRIANGLES,
      };
      if (isGuarded) {
        space.bind({
          wholeVertices: batch.vertices && space.copy(batch.vertices),
          wholeTriangles: batch.triangles && space.copy(batch.triangles),
        });
      }
      const collapser = await (context.gpu && !isGuarded
        ? (await import('./gpu.ts')).GpuCollapser.start(context.gpu, space, batch.mesh, batchRules)
        : CpuCollapser.start(space, batch.mesh, batchRules));
      // A device is at work by now, so the threads start while this one would wait.
      space.startThreads('collapse');
      const firstPass = trace.passes;
      await collapseTo(
        space,
        collapser,
        triangles,
        isGuarded ? 'guarded' : isEarly ? 'early' : 'usual',
        async (left) => {
          if (trace.passes++ === firstPass) patches?.add(batch, await collapser.readPatches());
          await advance((removed + size - left) / toRemove);
        },
      );
      const collapsed = await collapser.finish();
      joiner.add(batch, collapsed);
      // Quadrics that start afresh offer other places, so a guarded turn that was stopped is worth another.
      isLast = size === count && !restarts && !isGuarded;
      removed += size - collapsed.indices.length / 3;
      trace.batches++;
      await advance(removed / toRemove);
    };
    await space.scoped(async () => {
      if (isGuarded) startGuard(space, { positions: space.copy(mesh.positions), indices: space.copy(mesh.indices) });
      for await (const batch of batchesOf(space, mesh, capacity, turn)) await space.scoped(() => collapseBatch(batch));
    });
    mesh = joiner.finish();
    stages = [...stages, mesh].slice(-KEPT_STAGES);
    isLast ||= turn + 1 === MAX_TURNS || (turn > 0 && mesh.indices.length > 0.999 * 3 * count);
  }
  return stages;
}

/** Numbers the patches of several batches in one series. */
class PatchNotes {
  private next = 0;

  constructor(private readonly patchOfVertex: Uint32Array) {}

  add({ vertices }: MeshBatch, patches: Uint32Array): void {
    for (let local = 0; local < patches.length; local++)
      this.patchOfVertex[vertices?.[local] ?? local] = this.next + patches[local];
    this.next += 1 + patches.reduce((most, patch) => Math.max(most, patch));
  }
}
