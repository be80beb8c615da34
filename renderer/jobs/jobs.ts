import { describeError } from '../../compute/core/errors.ts';
import type { AdapterSummary } from '../../compute/gpu/device.ts';
import type { JobKind, JobOutcome, JobRequest, JobValue } from '../../compute/hosts/worker/protocol.ts';
import { bridge } from '../bridge.ts';
import { holdingBlobs } from './blob-lifetimes.ts';
import { isActive, type JobEntry, useJobs } from './job-state.ts';
import { notify } from './notices.ts';

const MAX_LISTED_JOBS = 100;
const ESTIMATE_AFTER_MS = 1500;

let lastId = 0;

function update(id: number, change: Partial<JobEntry>): void {
  useJobs.setState(({ jobs }) => ({
    jobs: jobs.map((job) => (job.id === id && isActive(job) ? { ...job, ...change } : job)),
  }));
}

bridge.on('progress', ({ id, progress }) => {
  const job = useJobs.getState().jobs.find((other) => other.id === id);
  const now = { time: performance.now(), fraction: progress.fraction };
  const continues = job?.progress?.stage === progress.stage && job.progress.fraction <= progress.fraction;
  const stageStart = (continues && job.stageStart) || now;
  const [spent, done] = [now.time - stageStart.time, now.fraction - stageStart.fraction];
  const millisecondsLeft = spent > ESTIMATE_AFTER_MS && done > 0 ? (spent * (1 - now.fraction)) / done : undefined;
  const outcomes = progress.outcome ? [...(job?.outcomes ?? []), progress.outcome] : job?.outcomes;
  update(id, { status: 'running', progress, stageStart, millisecondsLeft, outcomes });
});

export interface JobManner {
  /** Leaves the list unless it fails. */
  isBackground?: boolean;
  signal?: AbortSignal;
  onFailure?: (message: string) => void;
}

interface JobCall<Kind extends JobKind> extends JobManner {
  title: string;
  request: JobRequest<Kind>;
  /** Called if the job succeeds. Blobs in `value` that it does not put in the document are deleted afterwards. */
  use?: (value: JobValue<Kind>) => void | Promise<void>;
}

/** Runs a job in the background and tells the user how it ends. Returns whether it succeeded. */
export function runJob<Kind extends JobKind>({
  title,
  request,
  use,
  isBackground,
  signal,
  onFailure,
}: JobCall<Kind>): Promise<boolean> {
  const id = ++lastId;
  const entry: JobEntry = {
    id,
    title,
    kind: request.kind,
    tool: 'tool' in request && !isBackground ? String(request.tool) : undefined,
    isBackground,
    status: 'queued',
    messages: [],
  };
  useJobs.setState(({ jobs }) => ({
    jobs: [entry, ...jobs.filter((job, index) => index < MAX_LISTED_JOBS || isActive(job))],
  }));
  signal?.addEventListener('abort', () => void bridge.cancelJob(id));
  const start = performance.now();

  return holdingBlobs(request, async () => {
    const outcome = await bridge
      .runJob(id, request)
      .catch((error: unknown): JobOutcome<Kind> => ({ status: 'failed', message: describeError(error) }));
    const messages =
      outcome.status === 'done' ? outcome.warnings : outcome.status === 'failed' ? [outcome.message] : [];
    const report =
      outcome.status === 'done' && request.kind === 'tool' ? (outcome.value as JobValue<'tool'>).report : undefined;
    // A batch's end may overtake the news of its last file.
    if (outcome.status === 'done' && request.kind === 'batch')
      update(id, { outcomes: outcome.value as JobValue<'batch'> });
    update(id, { status: outcome.status, milliseconds: performance.now() - start, messages, report });
    if (isBackground && outcome.status !== 'failed')
      useJobs.setState(({ jobs }) => ({ jobs: jobs.filter((job) => job.id !== id) }));
    for (const message of messages) {
      const namesItsFile = outcome.status === 'failed' && 'path' in request;
      notify(outcome.status === 'failed' ? 'error' : 'warning', namesItsFile ? message : `${title}: ${message}`);
    }
    if (outcome.status === 'failed') onFailure?.(outcome.message);
    if (outcome.status !== 'done') return false;
    await holdingBlobs(outcome.value, () => use?.(outcome.value));
    return true;
  });
}

export function cancelJobs(which: (job: JobEntry) => boolean): void {
  for (const job of useJobs.getState().jobs) if (isActive(job) && which(job)) void bridge.cancelJob(job.id);
}

export async function findAdapter(): Promise<void> {
  const use = (adapter: AdapterSummary | null): void => useJobs.setState({ adapter });
  if (!(await runJob({ title: 'Find a GPU', request: { kind: 'adapter' }, use, isBackground: true }))) use(null);
}
