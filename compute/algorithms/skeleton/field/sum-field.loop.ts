// The rules and constants of field.wgsl, which explains them.

import type { Job } from '../../../core/job.ts';
import type { Vec3 } from '../../../geometry/vector.ts';
import { defineLoop, parallelFor } from '../../../parallel/parallel-for.ts';
import { toShared } from '../../../parallel/shared-arrays.ts';
import { BLOCK_SIDE, BLOCK_WORDS, SolidVoxels, type VolumeArrays } from '../solid/volume.ts';
import { CHARGE_FLOATS, NEXT, NORMAL, RADIUS, SIZE, SOFTNESS, SPREAD } from './charges.ts';
import { type FieldPlan, SUMMING } from './plan.ts';

const SOFTENING = 0.05;
const NEGLIGIBLE = 1e-4;
const NEAR = 3;
const WALL_ROUGHNESS = 2;
const MAX_SIGHT_STEPS = 48;
const BLOCKS_PER_RANGE = 16;

function falloff(nearness: number, strength: number): number {
  const squared = nearness * nearness;
  if (strength === 5) return squared * squared * nearness;
  if (!Number.isInteger(strength)) return nearness ** strength;
  let power = strength & 1 ? nearness : 1;
  for (let left = strength >> 1; left > 0; left--) power *= squared;
  return power;
}

function isInSight({ charges, clearance, volume }: FieldPlan, eye: Vec3, depth: number, at: number): boolean {
  const x = charges[at] - eye[0];
  const y = charges[at + 1] - eye[1];
  const z = charges[at + 2] - eye[2];
  const span = Math.sqrt(x * x + y * y + z * z);
  const stop = span - charges[at + RADIUS] - WALL_ROUGHNESS;
  for (let step = 0, t = depth; step < MAX_SIGHT_STEPS && t < stop; step++) {
    const fraction = t / span;
    const line = ((eye[1] + y * fraction + 0.5) | 0) + volume.dims[1] * ((eye[2] + z * fraction + 0.5) | 0);
    const room = clearance[((eye[0] + x * fraction + 0.5) | 0) + volume.dims[0] * line];
    if (room === 0) return false;
    t += room;
  }
  return true;
}

/** Lists the places of the groups that stand for all the charges in sight of a block, and returns how many. */
function chooseGroups(plan: FieldPlan, eye: Vec3, depth: number, chosen: Int32Array): number {
  const { charges, strength, limit, visibility } = plan;
  const centreX = (eye[0] & -BLOCK_SIDE) + 1.5;
  const centreY = (eye[1] & -BLOCK_SIDE) + 1.5;
  const centreZ = (eye[2] & -BLOCK_SIDE) + 1.5;
  const bend = 0.5 * strength * (strength + 1);
  const allowed = plan.allowedError * depth * depth;
  let count = 0;
  for (let at = 0; at < charges.length; ) {
    const x = Math.max(0, Math.abs(charges[at] - centreX) - 1.5);
    const y = Math.max(0, Math.abs(charges[at + 1] - centreY) - 1.5);
    const z = Math.max(0, Math.abs(charges[at + 2] - centreZ) - 1.5);
    const gap = Math.sqrt(x * x + y * y + z * z);
    const radius = charges[at + RADIUS];
    if (gap - radius <= limit) {
      const push = charges[at + SIZE] * falloff(depth / gap, strength);
      const error = Math.max((bend * charges[at + SPREAD]) / (gap * gap), gap + radius > limit ? 1 : 0);
      if (radius > 0 && (radius >= 0.7 * gap || error * push > allowed)) {
        at += CHARGE_FLOATS;
        continue;
      }
      if (!visibility || gap <= NEAR || push <= NEGLIGIBLE || isInSight(plan, eye, depth, at)) chosen[count++] = at;
    }
    at = CHARGE_FLOATS * (charges[at + NEXT] | 0);
  }
  return count;
}

function sumAt(
  plan: FieldPlan,
  point: Vec3,
  depth: number,
  chosen: Int32Array,
  forces: Float32Array,
  to: number,
): void {
  const { charges, strength, visibility } = plan;
  const testsSight = visibility && plan.method === 'direct';
  const squaredLimit = plan.limit ** 2;
  const pointX = point[0];
  const pointY = point[1];
  const pointZ = point[2];
  let forceX = 0;
  let forceY = 0;
  let forceZ = 0;
  let total = 0;
  for (let item = 0; item < chosen.length; item++) {
    const at = chosen[item];
    const x = pointX - charges[at];
    const y = pointY - charges[at + 1];
    const z = pointZ - charges[at + 2];
    const squared = x * x + y * y + z * z;
    if (squared > squaredLimit) continue;
    const inverse = 1 / Math.sqrt(squared + SOFTENING);
    let size = charges[at + SIZE] * falloff(depth * inverse, strength);
    if (visibility) {
      const cosine = (x * charges[at + NORMAL] + y * charges[at + NORMAL + 1] + z * charges[at + NORMAL + 2]) * inverse;
      const softness = charges[at + SOFTNESS];
      if (cosine <= -softness) continue;
      if (cosine < softness) size *= 0.5 + (0.5 * cosine) / softness;
      if (testsSight && size > NEGLIGIBLE && !isInSight(plan, point, depth, at)) continue;
    }
    total += size;
    size *= inverse;
    forceX += x * size;
    forceY += y * size;
    forceZ += z * size;
  }
  if (!(total > 0)) return;
  forces[to] = forceX / total;
  forces[to + 1] = forceY / total;
  forces[to + 2] = forceZ / total;
}

type SharedPlan = Omit<FieldPlan, 'volume'> & { volume: VolumeArrays; forces: Float32Array };

export const SUM_FIELD = defineLoop('sum-field', ({ forces, ...shared }: SharedPlan) => {
  const volume = new SolidVoxels(shared.volume);
  const plan = { ...shared, volume };
  const { clearance } = plan;
  const isDirect = plan.method === 'direct';
  const list = Int32Array.from({ length: plan.charges.length / CHARGE_FLOATS }, (_, index) => CHARGE_FLOATS * index);
  return (firstBlock, endBlock) => {
    for (let block = firstBlock; block < endBlock; block++) {
      const [first, count, eye] = volume.blocks.subarray(BLOCK_WORDS * block, BLOCK_WORDS * (block + 1));
      const chosen = isDirect
        ? list
        : list.subarray(0, chooseGroups(plan, volume.pointOfCell(eye), clearance[eye], list));
      for (let slot = first; slot < first + count; slot++) {
        const cell = volume.cells[slot];
        sumAt(plan, volume.pointOfCell(cell), clearance[isDirect ? cell : eye], chosen, forces, 3 * slot);
      }
    }
  };
});

/** Fills `forces`, which are a `Field`'s. */
export async function sumOnCpu(job: Job, plan: FieldPlan, forces: Float32Array): Promise<void> {
  const { volume, charges, clearance } = plan;
  const shared = { ...plan, volume: volume.shared, charges: toShared(charges), clearance: toShared(clearance), forces };
  const options = { stage: SUMMING, grain: plan.method === 'direct' ? 1 : BLOCKS_PER_RANGE };
  await parallelFor(job, SUM_FIELD, volume.blocks.length / BLOCK_WORDS, shared, options);
}
