import type { Vec3 } from '../../../geometry/vector.ts';
import { sharedArray } from '../../../parallel/shared-arrays.ts';
import type { ComputeContext } from '../../context.ts';
import { BLOCK_SIDE, type SolidVoxels } from '../solid/volume.ts';
import { boundaryCharges, groupCharges } from './charges.ts';
import { gpuSummer } from './gpu.ts';
import { type FieldPlan, type FieldSettings, SUMMING } from './plan.ts';
import { sumOnCpu } from './sum-field.loop.ts';

const MAX_BATCH_VOXELS = 2 ** 20;

/** The potential field's force at each solid voxel. */
export class PotentialField {
  /**
   * x, y, z by slot, over the sum of the sizes of the charges' pushes. That makes it nearly 1 long at a wall and 0
   * where the pushes balance, in a thin limb as in a thick one, and leaves its direction and its zeros alone.
   */
  readonly forces: Float32Array;

  constructor(
    readonly volume: SolidVoxels,
    readonly strength: number,
  ) {
    this.forces = sharedArray(Float32Array, 3 * volume.count);
  }

  /** Interpolated between the solid voxels round a point inside. */
  forceAt(point: Vec3): Vec3 {
    const { forces } = this;
    const { slots, dims } = this.volume;
    const x = Math.floor(point[0]);
    const y = Math.floor(point[1]);
    const z = Math.floor(point[2]);
    const force: Vec3 = [0, 0, 0];
    for (let corner = 0; corner < 8; corner++) {
      const i = x + (corner & 1);
      const j = y + ((corner >> 1) & 1);
      const k = z + (corner >> 2);
      const slot = slots[i + dims[0] * (j + dims[1] * k)];
      if (slot < 0) continue;
      const weight = (1 - Math.abs(point[0] - i)) * (1 - Math.abs(point[1] - j)) * (1 - Math.abs(point[2] - k));
      for (let axis = 0; axis < 3; axis++) force[axis] += weight * forces[3 * slot + axis];
    }
    return force;
  }

  /** Of the force's direction: near -2 on the axis of a tube, -1 in the middle of a plate and 0 elsewhere. */
  divergenceOf(slot: number): number {
    const { cells, slots, dims } = this.volume;
    let divergence = 0;
    for (let axis = 0, stride = 1; axis < 3; stride *= dims[axis++]) {
      const before = slots[cells[slot] - stride];
      const after = slots[cells[slot] + stride];
      divergence += this.heading(after < 0 ? slot : after, axis) - this.heading(before < 0 ? slot : before, axis);
    }
    return divergence / 2;
  }

  private heading(slot: number, axis: number): number {
    const { forces } = this;
    const x = forces[3 * slot];
    const y = forces[3 * slot + 1];
    const z = forces[3 * slot + 2];
    const size = Math.sqrt(x * x + y * y + z * z);
    return size > 0 ? forces[3 * slot + axis] / size : 0;
  }
}

export async function computeField(
  { job, gpu }: Pick<ComputeContext, 'job' | 'gpu'>,
  volume: SolidVoxels,
  settings: FieldSettings,
): Promise<PotentialField> {
  const charges = boundaryCharges(volume);
  const field = new PotentialField(volume, settings.strength);
  const plan: FieldPlan = {
    ...settings,
    limit: Math.min(settings.limit, 1e9),
    volume,
    charges: settings.method === 'direct' ? charges : groupCharges(charges),
    clearance: clearanceOf(volume),
    allowedError: (settings.tolerance * 2 * Math.PI) / Math.max(1, settings.strength - 2),
    batchVoxels: Math.max(
      BLOCK_SIDE ** 3,
      Math.min(volume.count, MAX_BATCH_VOXELS, Math.floor(job.memoryBudget / 1024)),
    ),
  };
  const receive = (firstSlot: number, sums: Float32Array): void => {
    for (let from = 0, to = 3 * firstSlot; from < sums.length; from += 4, to += 3) {
      const total = sums[from + 3];
      if (total > 0) for (let axis = 0; axis < 3; axis++) field.forces[to + axis] = sums[from + axis] / total;
    }
  };
  if (gpu) await gpuSummer(gpu)(plan, receive, (fraction) => job.advance(SUMMING, fraction));
  else await sumOnCpu(job, plan, field.forces);
  return field;
}

function clearanceOf({ mask, cells, depths }: SolidVoxels): Uint8Array {
  const clearance = new Uint8Array(mask.length);
  for (let slot = 0; slot < cells.length; slot++) clearance[cells[slot]] = Math.min(255, depths[cells[slot]]);
  return clearance;
}
