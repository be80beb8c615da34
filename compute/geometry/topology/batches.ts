import type { Job } from '../../core/job.ts';

const BATCH = 65_536;

/** Runs a long loop in stretches, between which the job reports progress and can be cancelled. */
export async function inBatches(
  job: Job,
  stage: string,
  count: number,
  run: (first: number, end: number) => void,
): Promise<void> {
  for (let first = 0; first < count; first += BATCH) {
    await job.advance(stage, first / count);
    run(first, Math.min(count, first + BATCH));
  }
}
