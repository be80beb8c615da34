import type { ParameterValues } from '../../../geometry/layer.ts';
import { Kernel, MAX_GROUPS } from '../../../gpu/kernel.ts';
import { Pacer } from '../../../gpu/pacer.ts';
import type { GpuSession } from '../../../gpu/session.ts';
import wholeSource from '../../../gpu/whole.wgsl?raw';
import { BLOCK_WORDS } from '../solid/volume.ts';
import { CHARGE_FLOATS } from './charges.ts';
import source from './field.wgsl?raw';
import type { FieldPlan, FieldSummer } from './plan.ts';

const GROUP_SIZE = 64;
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

export function gpuSummer(session: GpuSession): FieldSummer {
  const uploaded = (label: string, from: ArrayBufferView): GPUBuffer => {
    const buffer = session.buffer(label, from.byteLength);
    session.upload(buffer, from);
    return buffer;
  };
  return async (plan, receive, advance) => {
    const { volume, batchVoxels, strength, limit, allowedError } = plan;
    const isDirect = plan.method === 'direct';
    const buffers = {
      charges: uploaded('charges', plan.charges),
      clearance: uploaded('clearance', plan.clearance),
      cells: session.buffer('cells', 4 * batchVoxels),
      sums: session.buffer('sums', 16 * batchVoxels),
      ...(!isDirect && { blocks: uploaded('blocks', volume.blocks.slice()) }),
    };
    const kernel = fieldKernel(plan);
    const chargeCount = plan.charges.length / CHARGE_FLOATS;
    const chargeStep = isDirect ? CHARGES_PER_DISPATCH[plan.visibility ? 'seen' : 'all'] : chargeCount;
    const pacer = isDirect ? new Pacer(512, MAX_GROUPS * GROUP_SIZE) : new Pacer(256, MAX_GROUPS);
    const sums = new Float32Array(4 * batchVoxels);
    const blockCount = volume.blocks.length / BLOCK_WORDS;
    const slotOf = (block: number): number => volume.blocks[BLOCK_WORDS * block] ?? volume.count;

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
      session.upload(buffers.cells, volume.cells.slice(firstSlot, firstSlot + voxels));
      session.clear(buffers.sums);
      await session.paced(pacer, isDirect ? voxels : endBlock - firstBlock, encode, (fraction) =>
        advance((firstSlot + fraction * voxels) / volume.count),
      );
      receive(firstSlot, await session.download(buffers.sums, sums.subarray(0, 4 * voxels)));
    }
    for (const buffer of Object.values(buffers)) session.free(buffer);
  };
}
