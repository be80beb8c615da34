import { Job } from './job.ts';
import { MEGABYTE } from './scalars.ts';

class PartOfJob extends Job {
  constructor(
    private readonly whole: Job,
    private readonly label: string | undefined,
    memoryMb: number,
  ) {
    super({ store: whole.store, pool: whole.pool, memoryMb });
  }

  override advance(stage: string, fraction: number): Promise<void> {
    return this.whole.advance(this.label ? `${stage} ${this.label}` : stage, fraction);
  }
}

/** A job that shares another's store, progress and cancelling, but keeps its own warnings. */
export function partOfJob(whole: Job, label?: string, memoryMb = whole.memoryBudget / MEGABYTE): Job {
  return new PartOfJob(whole, label, memoryMb);
}
