import { CancelledError, errorOf } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { Pool } from '../../core/pool.ts';
import type { JobThreads } from './job-threads.ts';
import type { JobKind, JobOutcome, JobValue, WorkerListener } from './protocol.ts';

/** More would mostly wait for the disk or for memory, and each takes its own. */
const MAX_WORKERS = 8;

export function poolSizeFor(cores: number): number {
  return Math.max(1, Math.min(MAX_WORKERS, Math.floor(cores)));
}

/** A pool whose loops run on `threads`, and whose tasks `delegate` has other workers run. */
export function remotePool(size: number, threads: JobThreads, delegate: WorkerListener['task']): Pool {
  return {
    size,
    run: async (job, call) => unpack(job, await delegate(call)),
    join: async (job, call) => unpack<'loop'>(job, await threads.run({ ...call, kind: 'loop' })),
  };
}

function unpack<Kind extends JobKind>(job: Job, outcome: JobOutcome<Kind>): JobValue<Kind> {
  if (outcome.status === 'cancelled') throw new CancelledError();
  if (outcome.status === 'failed') throw errorOf(outcome);
  for (const warning of outcome.warnings) job.warn(warning);
  return outcome.value;
}
