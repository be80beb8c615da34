import type { Advance } from '../../algorithms/spatial/nearest-triangles.ts';
import type { ToolContext } from '../declaration.ts';
import { type Batch, BatchJoiner, batchesOf, type Capacity } from './batches.ts';
import type { CollapseRules, WorkMesh } from './collapser.ts';
import { CpuCollapser } from './cpu.ts';
import { FIELD_BYTES, GpuCollapser, MAX_GPU_VERTICES, VERTEX_BYTES } from './gpu.ts';
import { collapseTo } from './passes.ts';
import { CORNER_BYTES } from './upload-mesh.ts';

/** What a triangle and half a vertex take on the device and on their way there, without attributes. */
const BYTES_PER_TRIANGLE = 180;
const LEAST_BATCH_TRIANGLES = 4096;
/** Batches stop at this share of one batch's size, so that the last and coarsest collapses are ordered over the whole mesh. */
const HANDOVER = 0.7;
/** At this many times the target, the quadrics start afresh from the mesh as it then is, which measurably lowers the error. */
const RESTART = 2.5;
/** Early collapses are priced roughly down to this many triangles. On a coarser mesh that would cost small features. */
const LEAST_ROUGH_TRIANGLES = 100_000;
const MAX_TURNS = 24;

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

/** How far one batch is to go. An early goal is on the way to a far lower one, so it need not be met exactly. */
interface Goal {
  triangles: number;
  isEarly: boolean;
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
  const capacity = capacityOf(context, start);
  const handover = HANDOVER * Math.min(capacity.triangles, 2 * capacity.vertices);
  const toRemove = start.indices.length / 3 - target;
  const mayBeRough = start.channelCount === 0 && !rules.usesVolume;
  let removed = 0;
  let mesh = start;

  for (let turn = 0, isLast = false; !isLast && mesh.indices.length > 3 * target; turn++) {
    const count = mesh.indices.length / 3;
    const restarts = target > 0 && count > 2 * RESTART * target;
    const roughGoal = count > 2 * LEAST_ROUGH_TRIANGLES && mayBeRough ? LEAST_ROUGH_TRIANGLES : 0;
    const earlyGoal = Math.max(RESTART * target, roughGoal);
    // The first turn leaves work for a second, which thins out the vertices that its cuts had locked.
    const batchedGoal =
      1.5 * target <= handover && count > handover
        ? handover
        : turn === 0
          ? Math.sqrt(count * Math.max(1, target))
          : target;
    const goalOf = ({ mesh: { indices }, lockedTriangles }: Batch): Goal => {
      const size = indices.length / 3;
      if (size === count) return { triangles: Math.floor(restarts ? earlyGoal : target), isEarly: restarts };
      // The rest of a batch must not be reduced further to make up for what is locked.
      const spared = batchedGoal > target ? lockedTriangles : 0;
      return {
        triangles: Math.floor(spared + ((size - spared) * batchedGoal) / count),
        isEarly: target > 0 && batchedGoal > 2 * target,
      };
    };

    const joiner = new BatchJoiner(mesh);
    const patches = trace.patches && trace.batches === 0 ? new PatchNotes(trace.patches) : undefined;
    for (const batch of batchesOf(mesh, capacity, turn)) {
      const size = batch.mesh.indices.length / 3;
      const progress = { triangles: size, passes: 0 };
      const tick = (): Promise<void> => advance((removed + size - progress.triangles) / toRemove);
      const { triangles, isEarly } = goalOf(batch);
      const batchRules = {
        ...rules,
        isRough: isEarly && mayBeRough && (size < count ? batchedGoal : triangles) >= LEAST_ROUGH_TRIANGLES,
      };
      const collapser = context.gpu
        ? new GpuCollapser(context.gpu, batch.mesh, batchRules, tick)
        : new CpuCollapser(batch.mesh, batchRules, tick);
      await collapseTo(collapser, progress, triangles, isEarly, async () => {
        if (progress.passes === 1) patches?.add(batch, await collapser.readPatches());
      });
      joiner.add(batch, await collapser.read());
      collapser.release();
      isLast = size === count && !restarts;
      removed += size - progress.triangles;
      trace.passes += progress.passes;
      trace.batches++;
    }
    mesh = joiner.finish();
    isLast ||= turn + 1 === MAX_TURNS || (turn > 0 && mesh.indices.length > 0.999 * 3 * count);
  }
  return mesh;
}

/** Numbers the patches of several batches in one series. */
class PatchNotes {
  private next = 0;

  constructor(private readonly patchOfVertex: Uint32Array) {}

  add({ vertices }: Batch, patches: Uint32Array): void {
    for (let local = 0; local < patches.length; local++)
      this.patchOfVertex[vertices[local]] = this.next + patches[local];
    this.next += 1 + patches.reduce((most, patch) => Math.max(most, patch));
  }
}
