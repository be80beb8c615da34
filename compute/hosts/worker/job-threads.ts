import { type Endpoint, expose, wrap } from 'comlink';
import type { JobOutcome, JobRequest, WorkerApi } from './protocol.ts';
import { UNHEARD, WorkerPool } from './worker-pool.ts';

/** Starts a Node thread or a Web Worker. Stopping it must lead to a call of `onExit`. */
export type ThreadStarter = (onExit: () => void) => { endpoint: Endpoint; stop(): void };

/** The threads of one job, in its own process. Each starts when it is first needed. */
export class JobThreads {
  private readonly pool: WorkerPool;
  private readonly running = new Map<Promise<JobOutcome>, AbortController>();
  private started = 0;

  /** `scope` begins the name of every blob that the job creates. */
  constructor(
    count: number,
    private readonly scope: string,
    start: ThreadStarter,
  ) {
    this.pool = new WorkerPool(count, (listener, onExit) => {
      const { endpoint, stop } = start(onExit);
      expose(listener, endpoint);
      const api = wrap<WorkerApi>(endpoint);
      return { run: (request, scope) => api.run(request, scope), cancel: () => void api.cancel(), kill: stop };
    });
  }

  run<Kind extends 'task' | 'loop'>(request: JobRequest<Kind>): Promise<JobOutcome<Kind>> {
    const [scope, abort] = [this.scope + (this.started++).toString(16), new AbortController()];
    const outcome = this.pool.run({ ...UNHEARD, request: request as JobRequest, scope, signal: abort.signal });
    this.running.set(outcome, abort);
    return outcome.finally(() => this.running.delete(outcome)) as Promise<JobOutcome<Kind>>;
  }

  warmUp(count: number): void {
    this.pool.warmUp(count);
  }

  async close(): Promise<void> {
    for (const abort of this.running.values()) abort.abort();
    this.pool.killWorkers();
    await Promise.all(this.running.keys());
  }
}
