import { setMaxListeners } from 'node:events';
import { realpathSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { type MessagePort, parentPort, Worker, workerData } from 'node:worker_threads';
import { expose, wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import type { Job } from '../../../core/job.ts';
import type { TaskRunner } from '../../../tools/declaration.ts';
import type { JobOutcome, WorkerApi } from '../../worker/protocol.ts';
import { serveJobs } from '../../worker/serve-jobs.ts';
import { delegatedTasks, runTaskJob } from '../../worker/tool-jobs.ts';
import { UNHEARD, WorkerPool } from '../../worker/worker-pool.ts';
import { FileStore, newScope } from '../file-store.ts';
import { nodeFiles } from '../file-system.ts';

const THREADS = Math.min(8, Math.max(2, availableParallelism() - 1));

/** Runs `work` with threads for its tasks. They start when first needed, from the command's own script. */
export async function withTaskThreads<T>(job: Job, work: (runTask: TaskRunner) => Promise<T>): Promise<T> {
  const store = job.store as FileStore;
  const pool = new WorkerPool(THREADS, (listener, onExit) => {
    const thread = new Worker(realpathSync(process.argv[1]), { workerData: store.folder });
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
  const abort = new AbortController();
  setMaxListeners(0, abort.signal);
  const tasks: Promise<JobOutcome>[] = [];
  const runTask = delegatedTasks(job, (call) => {
    const task = pool.run({ ...UNHEARD, request: { ...call, kind: 'task' }, scope: newScope(), signal: abort.signal });
    tasks.push(task);
    return task;
  });
  try {
    return await work(runTask);
  } finally {
    abort.abort();
    await Promise.all(tasks);
    pool.killWorkers();
  }
}

export function serveTasks(): void {
  serveJobs(nodeEndpoint(parentPort as MessagePort), (scope) => new FileStore(workerData, scope), {
    task: (job, call) => runTaskJob(job, nodeFiles, call),
  });
}
