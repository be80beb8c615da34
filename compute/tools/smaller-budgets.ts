import { BudgetError } from '../core/errors.ts';
import { type Job, MIN_MEMORY_MB } from '../core/job.ts';
import { partOfJob } from '../core/part-of-job.ts';
import { MEGABYTE } from '../core/scalars.ts';
import { byteSize } from '../core/wording.ts';
import { GpuFullError } from '../gpu/session.ts';

const SHRINKAGE = 4;

/** Runs `work` again with a smaller budget, and so in smaller batches, for as long as the GPU runs out of memory. */
export async function withSmallerBudgets<T>(job: Job, work: (job: Job) => Promise<T>): Promise<T> {
  try {
    return await work(job);
  } catch (error) {
    if (!(error instanceof GpuFullError)) throw error;
  }
  for (let memoryMb = job.memoryBudget / MEGABYTE; memoryMb > MIN_MEMORY_MB; ) {
    memoryMb = Math.max(MIN_MEMORY_MB, Math.floor(memoryMb / SHRINKAGE));
    const smaller = partOfJob(job, undefined, memoryMb);
    try {
      const result = await work(smaller);
      job.warn(`the GPU ran out of memory, so the job ran again with a budget of ${byteSize(smaller.memoryBudget)}`);
      for (const warning of smaller.warnings) job.warn(warning);
      return result;
    } catch (error) {
      // The tool cannot work in so little, and would blame a budget that the user never set.
      if (error instanceof BudgetError) break;
      if (!(error instanceof GpuFullError)) throw error;
    }
  }
  throw new Error('the GPU ran out of memory, even in small batches; close other programs, or run the job on the CPU');
}
