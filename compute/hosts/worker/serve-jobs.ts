import { type Endpoint, expose, type Remote, wrap } from 'comlink';
import { failureOf, isCancelled } from '../../core/errors.ts';
import { Job } from '../../core/job.ts';
import type { Store } from '../../core/store.ts';
import { JobThreads, type ThreadStarter } from './job-threads.ts';
import {
  isShortJob,
  type JobKind,
  type JobOutcome,
  type JobRequest,
  type JobValue,
  type WorkerApi,
  type WorkerListener,
} from './protocol.ts';
import { remotePool } from './remote-workers.ts';

export type JobHandlers = {
  [Kind in JobKind]?: (
    job: Job,
    request: JobRequest<Kind>,
    listener: Remote<WorkerListener>,
  ) => Promise<JobValue<Kind>>;
};

/** The threads that a worker may start for each of its jobs. */
export interface OwnThreads {
  size: number;
  start: ThreadStarter;
  lackStore?: boolean;
}

/** Answers job requests on `endpoint`. The pool's workers and the compute worker differ only in their handlers. */
export function serveJobs(
  endpoint: Endpoint,
  storeFor: (scope: string) => Store,
  handlers: JobHandlers,
  own?: OwnThreads,
): void {
  const listener = wrap<WorkerListener>(endpoint);
  let abort = new AbortController();

  const handle = <Kind extends JobKind>(job: Job, request: JobRequest<Kind>): Promise<JobValue<Kind>> => {
    const handler = handlers[request.kind];
    if (!handler) throw new Error(`this worker does not run ${request.kind} jobs`);
    return handler(job, request, listener);
  };

  const api: WorkerApi = {
    async run(request, scope): Promise<JobOutcome> {
      abort = new AbortController();
      // Short jobs run on the task workers, and would wait for themselves.
      const threads = own && !isShortJob(request) ? new JobThreads(own.size, scope, own.start) : undefined;
      // Only the main process may give a task one of the user's files.
      const delegate: WorkerListener['task'] = (call) =>
        threads && !own?.lackStore && call.path === undefined
          ? threads.run({ ...call, kind: 'task' })
          : listener.task(call);
      const job = new Job({
        store: storeFor(scope),
        pool: own && threads && { ...remotePool(own.size, threads, delegate), loopsLackStore: own.lackStore },
        memoryMb: request.kind === 'tool' ? request.memoryMb : undefined,
        signal: abort.signal,
        onProgress: (progress) => void listener.progress(progress),
      });
      try {
        return { status: 'done', value: await handle(job, request), warnings: job.warnings };
      } catch (error) {
        return isCancelled(error) ? { status: 'cancelled' } : { status: 'failed', ...failureOf(error) };
      } finally {
        await threads?.close();
      }
    },
    cancel: () => abort.abort(),
  };
  expose(api, endpoint);
}
