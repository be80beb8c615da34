import type { Job } from '../../../core/job.ts';
import { defineLoop, parallelFor } from '../../../parallel/parallel-for.ts';
import { heapArray } from '../../../parallel/simd.ts';
import { BLOCK_WORDS } from '../solid/volume.ts';
import { startLoops } from '../voxel-loops.ts';
import { CHARGE_FLOATS, NODE_FLOATS } from './charges.ts';
import { type FieldPlan, SUMMING } from './plan.ts';

const BLOCKS_PER_RANGE = 64;
/** Of sum-field.as.ts: its quads, and its lists of nodes. */
const [QUADS_BYTES, LISTS] = [18 * 128, 4];

export const SUM_FIELD = defineLoop('sum-field', async (plan: FieldPlan) => {
  const { volume, charges, forces, strength, limit, allowedError, visibility } = plan;
  const { heap, blocks } = volume;
  const loops = await startLoops(volume);
  const listBytes = 4 * Math.ceil(charges.length / NODE_FLOATS + 16);
  const room = heapArray(heap, Uint8Array, QUADS_BYTES + LISTS * listBytes);
  loops.setSummation(
    volume.cells.byteOffset,
    strength,
    limit,
    allowedError,
    Number(visibility),
    room.byteOffset,
    listBytes,
  );
  const [from, to] = [charges.byteOffset, forces.byteOffset];
  return (first, end) => {
    for (let at = BLOCK_WORDS * first; at < BLOCK_WORDS * end; at += BLOCK_WORDS) {
      if (plan.method === 'direct')
        loops.sumDirect(from, charges.length / CHARGE_FLOATS, to, blocks[at], blocks[at + 1]);
      else loops.sumOctree(from, to, blocks[at], blocks[at + 1], blocks[at + 2]);
    }
  };
});

export async function sumOnCpu(job: Job, plan: FieldPlan): Promise<void> {
  const options = { stage: SUMMING, grain: plan.method === 'direct' ? 1 : BLOCKS_PER_RANGE };
  await parallelFor(job, SUM_FIELD, plan.volume.blocks.length / BLOCK_WORDS, plan, options);
}
