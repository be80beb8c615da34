import type { Job } from '../../../core/job.ts';
import { BlobWriter } from '../../../core/store.ts';
import type { SurfelRun } from '../../../geometry/cloud/cloud.ts';
import type { FitPlan } from './fit-plan.ts';
import { SURFEL_WORDS } from './sizes.ts';
import { SurfelFitter } from './surfel-fitter.ts';

export interface FitRequest {
  /** The blob of the cloud's positions. */
  positions: string;
  plans: FitPlan[];
}

export async function fitRun(job: Job, { positions, plans }: FitRequest): Promise<SurfelRun> {
  const fitter = await SurfelFitter.start(job.store, positions);
  const writer = await BlobWriter.create(job.store);
  const counts: number[] = [];
  for (const plan of plans) {
    const { groups, surfels, surfelOf } = await fitter.fit(plan);
    counts.push(surfels.length / SURFEL_WORDS);
    for (const part of [groups, surfels, surfelOf]) await writer.append(part);
  }
  return { content: writer.ref, chunks: plans.map(({ index }) => index), counts };
}
