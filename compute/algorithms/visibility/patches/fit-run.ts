import type { Job } from '../../../core/job.ts';
import { BlobWriter } from '../../../core/store.ts';
import { PatchFitter } from './chunk-patches.ts';
import type { FitPlan } from './fit-plan.ts';
import { groupsOf, PATCH_WORDS } from './patch.ts';

export interface FitRequest {
  /** The blob of the cloud's positions. */
  positions: string;
  plans: FitPlan[];
}

export interface FittedRun {
  blob: string;
  /** From each one's offset the blob holds its groups, its patches, and the patch of each of its points. */
  chunks: { offset: number; count: number }[];
}

export async function fitRun(job: Job, { positions, plans }: FitRequest): Promise<FittedRun> {
  const fitter = new PatchFitter(job.store, positions);
  const writer = await BlobWriter.create(job.store);
  const chunks: FittedRun['chunks'] = [];
  for (const plan of plans) {
    const { patches, patchOf } = await fitter.fit(plan);
    chunks.push({ offset: writer.ref.bytes, count: patches.length / PATCH_WORDS });
    for (const part of [groupsOf(patches), patches, patchOf]) await writer.append(part);
  }
  return { blob: writer.ref.blob, chunks };
}
