import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MAX_COORDINATE } from '../build-mesh.ts';
import { kindOf } from '../kinds.ts';
import { boundsOf, type LayerData } from '../layer.ts';
import { movedBounds, type Similarity } from './similarity.ts';
import type { Warp } from './warps.ts';

/** The same data in another place. It shares every array that does not change. */
export async function moveData(job: Job, data: LayerData, motion: Similarity): Promise<LayerData> {
  const bounds = boundsOf(data);
  if (
    bounds &&
    !Object.values(movedBounds(motion, bounds))
      .flat()
      .every((value) => Math.abs(value) <= MAX_COORDINATE)
  ) {
    throw new InputError('that would take the coordinates out of range');
  }
  return kindOf(data).move(job, data, motion);
}

export async function warpData(job: Job, data: LayerData, warp: Warp): Promise<LayerData> {
  return kindOf(data).warp?.(job, data, warp) ?? refuseAsRigid(data);
}

/** Multiplies every z. */
export async function stretchHeights(job: Job, data: LayerData, factor: number): Promise<LayerData> {
  return kindOf(data).stretch?.(job, data, factor) ?? refuseAsRigid(data);
}

function refuseAsRigid(data: LayerData): never {
  throw new InputError(`${kindOf(data).name} cannot be stretched in height`);
}
