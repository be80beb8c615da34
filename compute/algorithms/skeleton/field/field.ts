import type { Vec3 } from '../../../geometry/vector.ts';
import { heapArray } from '../../../parallel/simd.ts';
import type { ComputeContext } from '../../context.ts';
import type { SolidVoxels } from '../solid/volume.ts';
import type { VoxelLoops } from '../voxel-loops.ts';
import { boundaryCharges } from './charges.ts';
import { sumOnGpu } from './gpu.ts';
import type { FieldPlan, FieldSettings } from './plan.ts';
import { sumOnCpu } from './sum-field.loop.ts';

/** The potential field's force at each solid voxel. */
export class PotentialField {
  /**
   * x, y, z by slot, over the sum of the sizes of the charges' pushes. That makes it nearly 1 long at a wall and 0
   * where the pushes balance, in a thin limb as in a thick one, and leaves its direction and its zeros alone.
   */
  readonly forces: Float32Array;

  constructor(
    readonly volume: SolidVoxels,
    private readonly strength: number,
  ) {
    this.forces = heapArray(volume.shared.heap, Float32Array, 3 * volume.count);
  }

  /** The volume's loops, set to read this field. */
  get loops(): VoxelLoops {
    this.volume.loops.setField(this.forces.byteOffset, this.strength);
    return this.volume.loops;
  }

  /** Interpolated between the solid voxels round a point inside. */
  forceAt(point: Vec3): Vec3 {
    this.loops.findForce(...point);
    return this.volume.answer;
  }
}

export async function computeField(
  { job, gpu }: Pick<ComputeContext, 'job' | 'gpu'>,
  volume: SolidVoxels,
  { strength, limit, visibility, method, tolerance }: FieldSettings,
): Promise<PotentialField> {
  const { charges, tree } = boundaryCharges(volume);
  const field = new PotentialField(volume, strength);
  const plan: FieldPlan = {
    strength,
    visibility,
    method,
    limit: Math.min(limit, 1e9),
    volume: volume.shared,
    charges: method === 'direct' ? charges : tree,
    allowedError: (tolerance * 2 * Math.PI) / Math.max(1, strength - 2),
    forces: field.forces,
  };
  await (gpu ? sumOnGpu(job, gpu, plan) : sumOnCpu(job, plan));
  return field;
}
