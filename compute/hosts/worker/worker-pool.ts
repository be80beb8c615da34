import { describeError } from '../../core/errors.ts';
import type { JobOutcome, JobRequest, WorkerListener } from './protocol.ts';

/** How long a cancelled job has to stop by itself before its worker is killed. */
const CANCEL_GRACE_MS = 500;

export interface Worker {
  run(request: JobRequest, scope: string): Promise<JobOutcome>;
  cancel(): void;
  /** Must lead to a call of `onExit`. */
  kill(): void;
}

export type WorkerStarter = (listener: WorkerListener, onExit: () => void) => Worker;

export interface PoolJob extends WorkerListener {
  request: JobRequest;
  scope: string;
  signal: AbortSignal;
}

/** For a job whose progress no one follows. */
export const UNHEARD: WorkerListener = {
  progress: () => undefined,
  temporary: () => undefined,
  task: async () => ({ status: 'cancelled' }),
};

interface Assignment {
  job: PoolJob;
  resolve: (outcome: JobOutcome) => void;
}

interface Slot {
  worker: Worker;
  assignment?: Assignment;
  killTimer?: ReturnType<typeof setTimeout>;
  isDying?: boolean;
}

/** Queues jobs on a limited number of workers. A worker that dies fails its one job and is replaced when needed. */
export class WorkerPool {
  private readonly slots = new Set<Slot>();
  private queue: Assignment[] = [];

  constructor(
    private readonly size: number,
    private readonly start: WorkerStarter,
  ) {}

  run(job: PoolJob): Promise<JobOutcome> {
    return new Promise((resolve) => {
      const assignment = { job, resolve };
      this.queue.push(assignment);
      job.signal.addEventListener('abort', () => this.cancel(assignment));
      if (job.signal.aborted) this.cancel(assignment);
      this.dispatch();
    });
  }

  /** Starts workers ahead of the first job. */
  warmUp(count = 1): void {
    while (this.slots.size < Math.min(count, this.size)) this.addSlot();
  }

  killWorkers(): void {
    for (const slot of this.slots) this.kill(slot);
  }

  private dispatch(): void {
    while (this.queue.length > 0) {
      const idle = [...this.slots].find(({ assignment, isDying }) => !assignment && !isDying);
      if (!idle && this.slots.size >= this.size) return;
      const slot = idle ?? this.addSlot();
      const assignment = this.queue.shift() as Assignment;
      slot.assignment = assignment;
      assignment.job.progress({ stage: 'Starting', fraction: 0 });
      void slot.worker
        .run(assignment.job.request, assignment.job.scope)
        .catch((error: unknown): JobOutcome => ({ status: 'failed', message: describeError(error) }))
        .then((outcome) => slot.assignment === assignment && this.finish(slot, outcome));
    }
  }

  private addSlot(): Slot {
    const listener: WorkerListener = {
      progress: (progress) => slot.assignment?.job.progress(progress),
      temporary: (path) => slot.assignment?.job.temporary(path),
      task: async (call) => (await slot.assignment?.job.task(call)) ?? { status: 'cancelled' },
    };
    const onExit = (): void => {
      this.slots.delete(slot);
      const wasCancelled = slot.assignment?.job.signal.aborted;
      const message = 'the worker stopped unexpectedly, perhaps for lack of memory; nothing was changed';
      this.finish(slot, wasCancelled ? { status: 'cancelled' } : { status: 'failed', message });
    };
    const slot: Slot = { worker: this.start(listener, onExit) };
    this.slots.add(slot);
    return slot;
  }

  private finish(slot: Slot, outcome: JobOutcome): void {
    clearTimeout(slot.killTimer);
    slot.assignment?.resolve(outcome);
    slot.assignment = undefined;
    this.dispatch();
  }

  private cancel(assignment: Assignment): void {
    if (this.queue.includes(assignment)) {
      this.queue = this.queue.filter((queued) => queued !== assignment);
      assignment.resolve({ status: 'cancelled' });
    }
    const slot = [...this.slots].find((candidate) => candidate.assignment === assignment);
    if (!slot) return;
    slot.worker.cancel();
    slot.killTimer = setTimeout(() => this.kill(slot), CANCEL_GRACE_MS);
  }

  private kill(slot: Slot): void {
    slot.isDying = true;
    slot.worker.kill();
  }
}
