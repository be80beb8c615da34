import type { Job } from '../../../core/job.ts';
import type { ParameterValues } from '../../../geometry/layer.ts';
import { Kernel, MAX_GROUPS } from '../../../gpu/kernel.ts';
import { Pacer } from '../../../gpu/pacer.ts';
import type { GpuSession } from '../../../gpu/session.ts';
import wholeSource from '../../../gpu/whole.wgsl?raw';
import { BLOCK_SIDE, BLOCK_WORDS } from '../solid/volume.ts';
import { CHARGE_FLOATS } from './charges.ts';
import source from './field.wgsl?raw';
import { type FieldPlan, SUMMING } from './plan.ts';

const GROUP_SIZE = 64;
const MAX_BATCH_VOXELS = 2 ** 20;
/** Software drivers end a thread's loops after 65,535 turns, and a line of sight takes up to 48. */
const CHARGES_PER_DISPATCH = { seen: 1024, all: 16_384 };

const kernels = new Map<string, Kernel>();

export function fieldKernel({ method, visibility, strength }: ParameterValues | FieldPlan): Kernel {
  const constants = { VISIBILITY: Number(visibility), IS_FIFTH_POWER: Number(strength === 5) };
  const key = JSON.stringify([method, constants]);
  const kernel =
    kernels.get(key) ?? new Kernel(wholeSource + source, method === 'direct' ? 'sumDirect' : 'sumOctree', constants);
  kernels.set(key, kernel);
  return kernel;
}

/** A kernel's sums are the force and the sum of its parts' sizes. */
function divideSums(sums: Float32Array, forces: Float32Array): void {
  for (let from = 0, to = 0; from < sums.length; from += 4, to += 3) {
    const inverse = sums[from + 3] > 0 ? 1 / sums[from + 3] : 0;
    forces[to] = sums[from] * inverse;
    forces[to + 1] = sums[from + 1] * inverse;
    forces[to + 2] = sums[from + 2] * inverse;
  }
}

export async function sumOnGpu(job: Job, session: GpuSession, plan: FieldPlan): Promise<void> {
  const uploaded = (label: string, from: ArrayBufferView): GPUBuffer => {
    const buffer = session.buffer(label, from.byteLength);
    session.upload(buffer, from);
    return buffer;
  };
  const { volume, strength, limit, allowedError } = plan;
  const total = volume.cells.length;
  const batchVoxels = Math.max(BLOCK_SIDE ** 3, Math.min(total, MAX_BATCH_VOXELS, Math.floor(job.memoryBudget / 1024)));
  const isDirect = plan.method === 'direct';
  const buffers = {
    charges: uploaded('charges', plan.charges),
    clearance: uploaded('clearance', volume.mask),
    cells: session.buffer('cells', 4 * batchVoxels),
    sums: session.buffer('sums', 16 * batchVoxels),
    ...(!isDirect && { blocks: uploaded('blocks', volume.blocks) }),
  };
  const kernel = fieldKernel(plan);
  const chargeCount = isDirect ? plan.charges.length / CHARGE_FLOATS : 1;
  const chargeStep = CHARGES_PER_DISPATCH[plan.visibility ? 'seen' : 'all'];
  const pacer = isDirect ? new Pacer(512, MAX_GROUPS * GROUP_SIZE) : new Pacer(256, MAX_GROUPS);
  const sums = new Float32Array(4 * batchVoxels);
  const blockCount = volume.blocks.length / BLOCK_WORDS;
  const slotOf = (block: number): number => volume.blocks[BLOCK_WORDS * block] ?? total;

  for (let firstBlock = 0, endBlock = 0; firstBlock < blockCount; firstBlock = endBlock) {
    const firstSlot = slotOf(firstBlock);
    while (endBlock < blockCount && slotOf(endBlock + 1) - firstSlot <= batchVoxels) endBlock++;
    const voxels = slotOf(endBlock) - firstSlot;
    const encode = (done: number, count: number): void => {
      const first = isDirect ? done : firstBlock + done;
      const params = { dims: volume.dims, strength, limit, allowedError, firstSlot, first, end: first + count };
      for (let firstCharge = 0; firstCharge < chargeCount; firstCharge += chargeStep) {
        const endCharge = Math.min(chargeCount, firstCharge + chargeStep);
        const groups = isDirect ? Math.ceil(count / GROUP_SIZE) : count;
        session.dispatch(kernel, groups, buffers, { ...params, firstCharge, endCharge });
      }
    };
    session.upload(buffers.cells, volume.cells.subarray(firstSlot, firstSlot + voxels));
    session.clear(buffers.sums);
    await session.paced(pacer, isDirect ? voxels : endBlock - firstBlock, encode, (fraction) =>
      job.advance(SUMMING, (firstSlot + fraction * voxels) / total),
    );
    divideSums(await session.download(buffers.sums, sums.subarray(0, 4 * voxels)), plan.forces.subarray(3 * firstSlot));
  }
  for (const buffer of Object.values(buffers)) session.free(buffer);
}
