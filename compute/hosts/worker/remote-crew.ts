import type { Crew } from '../../core/crew.ts';
import { CancelledError, FileError, InputError } from '../../core/errors.ts';
import type { WorkerListener } from './protocol.ts';

/** More would mostly wait for the disk, and each takes its own memory. */
const MAX_HANDS = 8;

export function crewSizeFor(cores: number): number {
  return Math.max(1, Math.min(MAX_HANDS, Math.floor(cores)));
}

/** A crew whose tasks `delegate` has other workers run. */
export function remoteCrew(size: number, delegate: WorkerListener['task']): Crew {
  return {
    size,
    async run(job, call) {
      const { path } = call;
      const outcome = await delegate(call);
      if (outcome.status === 'cancelled') throw new CancelledError();
      // An error loses its class on the way, and with it the fact that it names its file.
      if (outcome.status === 'failed')
        throw path !== undefined && outcome.message.startsWith(`${path}: `)
          ? new FileError(path, outcome.message.slice(path.length + 2))
          : new InputError(outcome.message);
      for (const warning of outcome.warnings) job.warn(warning);
      return outcome.value;
    },
  };
}
