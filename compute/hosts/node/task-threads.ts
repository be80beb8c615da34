import { setMaxListeners } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expose, wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import type { TaskCall } from '../../core/crew.ts';
import type { JobOutcome, WorkerApi } from '../worker/protocol.ts';
import { UNHEARD, WorkerPool } from '../worker/worker-pool.ts';
import type { FileStore } from './file-store.ts';

/** Threads that run one job's tasks. Each starts when it is first needed. */
export class TaskThreads {
  private readonly pool: WorkerPool;
  private readonly abort = new AbortController();
  private readonly running = new Set<Promise<JobOutcome>>();
  private started = 0;

  constructor(
    private readonly store: FileStore,
    script: URL,
    count: number,
  ) {
    setMaxListeners(0, this.abort.signal);
    this.pool = new WorkerPool(count, (listener, onExit) => {
      const thread = new Worker(script, { workerData: store.folder, execArgv: [] });
      // An exit follows any error, and fails the task.
      thread.on('error', () => undefined).once('exit', onExit);
      const endpoint = nodeEndpoint(thread);
      expose(listener, endpoint);
      const api = wrap<WorkerApi>(endpoint);
      return {
        run: (request, scope) => api.run(request, scope),
        cancel: () => void api.cancel(),
        kill: () => void thread.terminate(),
      };
    });
  }

  run(call: TaskCall): Promise<JobOutcome> {
    const scope = this.store.scope + (this.started++).toString(16);
    const task = this.pool.run({ ...UNHEARD, request: { ...call, kind: 'task' }, scope, signal: this.abort.signal });
    this.running.add(task);
    return task.finally(() => this.running.delete(task));
  }

  async close(): Promise<void> {
    this.abort.abort();
    await Promise.all(this.running);
    this.pool.killWorkers();
  }
}
