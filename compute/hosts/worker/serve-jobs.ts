import { type Endpoint, expose, type Remote, wrap } from 'comlink';
import { describeError, isCancelled } from '../../core/errors.ts';
import { Job } from '../../core/job.ts';
import type { Store } from '../../core/store.ts';
import {
  isErrand,
  type JobKind,
  type JobOutcome,
  type JobRequest,
  type JobValue,
  type WorkerApi,
  type WorkerListener,
} from './protocol.ts';
import { crewSizeFor, remoteCrew } from './remote-crew.ts';

export type JobHandlers = {
  [Kind in JobKind]?: (
    job: Job,
    request: JobRequest<Kind>,
    listener: Remote<WorkerListener>,
  ) => Promise<JobValue<Kind>>;
};

/** Answers job requests on `endpoint`. The pool's workers and the compute worker differ only in their handlers. */
export function serveJobs(
  endpoint: Endpoint,
  storeFor: (scope: string) => Store,
  cores: number,
  handlers: JobHandlers,
): void {
  const listener = wrap<WorkerListener>(endpoint);
  const crew = remoteCrew(crewSizeFor(cores), (call) => listener.task(call));
  let abort = new AbortController();

  const handle = <Kind extends JobKind>(job: Job, request: JobRequest<Kind>): Promise<JobValue<Kind>> => {
    const handler = handlers[request.kind];
    if (!handler) throw new Error(`this worker does not run ${request.kind} jobs`);
    return handler(job, request, listener);
  };

  const api: WorkerApi = {
    async run(request, scope): Promise<JobOutcome> {
      abort = new AbortController();
      const job = new Job({
        store: storeFor(scope),
        // Errands run on the crew's own workers, and would wait for themselves.
        crew: isErrand(request) ? undefined : crew,
        memoryMb: request.kind === 'tool' ? request.memoryMb : undefined,
        signal: abort.signal,
        onProgress: (progress) => void listener.progress(progress),
      });
      try {
        return { status: 'done', value: await handle(job, request), warnings: job.warnings };
      } catch (error) {
        return isCancelled(error) ? { status: 'cancelled' } : { status: 'failed', message: describeError(error) };
      }
    },
    cancel: () => abort.abort(),
  };
  expose(api, endpoint);
}
