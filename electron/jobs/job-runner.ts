import { setMaxListeners } from 'node:events';
import { rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { MessageChannelMain, type MessagePortMain, type UtilityProcess } from 'electron';
import { describeError } from '../../compute/core/errors.ts';
import type { Progress } from '../../compute/core/job.ts';
import type { TaskCall } from '../../compute/core/pool.ts';
import { blobsIn } from '../../compute/core/store.ts';
import { runsOnGpu } from '../../compute/gpu/device.ts';
import { FileStore } from '../../compute/hosts/node/file-store.ts';
import { createScratchFolder, removeFolder } from '../../compute/hosts/node/folders.ts';
import { isShortJob, type JobOutcome, type JobRequest } from '../../compute/hosts/worker/protocol.ts';
import { poolSizeFor } from '../../compute/hosts/worker/remote-workers.ts';
import { UNHEARD, WorkerPool } from '../../compute/hosts/worker/worker-pool.ts';
import { backendFor } from '../../compute/tools/backend-for.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { covers, NOT_CHOSEN, pathsOf } from './job-paths.ts';
import { computeWindows, forkUtility, poolProcesses } from './start-workers.ts';

const POOL_SIZE = Math.min(4, Math.max(2, availableParallelism() - 1));
const SHORT_JOB_WORKERS = Math.max(2, poolSizeFor(availableParallelism()));

/** The store of the open project, and the workers that run jobs on it. */
export class JobRunner {
  readonly folder = createScratchFolder();
  private readonly pool = new WorkerPool(POOL_SIZE, poolProcesses(this.folder, 'Meshwright pool worker'));
  /** For short jobs, which must not wait behind the pool's: those may be long, or be waiting for these. */
  private readonly shortJobs = new WorkerPool(SHORT_JOB_WORKERS, poolProcesses(this.folder, 'Meshwright task worker'));
  private readonly compute = new WorkerPool(
    1,
    computeWindows(() => this.openStorePort('write')),
  );
  private readonly running = new Map<number, AbortController>();
  private readonly temporaries = new Set<string>();
  private storeServer: UtilityProcess | undefined;
  private adapter: Promise<JobOutcome<'adapter'>> | undefined;

  constructor() {
    this.pool.warmUp();
    this.shortJobs.warmUp();
  }

  /** Whatever a job wrote and did not return is removed, however it ends. */
  async run(id: number, request: JobRequest, progress: (progress: Progress) => void): Promise<JobOutcome> {
    if (request.kind === 'adapter') return this.findAdapter();
    const abort = new AbortController();
    // Each of the job's tasks listens to it.
    setMaxListeners(0, abort.signal);
    this.running.set(id, abort);
    const store = new FileStore(this.folder);
    const temporaries: string[] = [];
    const temporary = (path: string): void => {
      temporaries.push(path);
      this.temporaries.add(path);
    };
    const tasks: Promise<JobOutcome>[] = [];
    const task = async (call: TaskCall): Promise<JobOutcome> => {
      const { path } = call;
      if (path !== undefined && !pathsOf(request).reads.some((chosen) => covers(chosen, path)))
        return { status: 'failed', message: NOT_CHOSEN };
      const scope = store.scope + tasks.length.toString(16);
      return tasks[
        tasks.push(
          this.shortJobs.run({ ...UNHEARD, request: { ...call, kind: 'task' }, scope, signal: abort.signal }),
        ) - 1
      ];
    };
    const outcome = await this.poolFor(request).then(
      (pool) => pool.run({ request, scope: store.scope, signal: abort.signal, progress, temporary, task }),
      (error: unknown): JobOutcome => ({ status: 'failed', message: describeError(error) }),
    );
    this.running.delete(id);
    // A job that failed may leave tasks running, whose blobs must be swept too.
    abort.abort();
    await Promise.all(tasks);
    await Promise.allSettled([
      store.sweep(blobsIn(outcome).map(({ blob }) => blob)),
      ...temporaries.map((path) => rm(path, { force: true }).then(() => this.temporaries.delete(path))),
    ]);
    return outcome;
  }

  cancel(id: number): void {
    this.running.get(id)?.abort();
  }

  release(blobs: string[]): Promise<void> {
    return new FileStore(this.folder).release(blobs);
  }

  /** A port straight to the store's own process, so that bulk data never passes through this one. */
  openStorePort(access: 'read' | 'write'): MessagePortMain {
    this.storeServer ??= forkUtility('store-server.js', 'Meshwright store', this.folder).once('exit', () => {
      this.storeServer = undefined;
      this.compute.killWorkers();
    });
    const { port1, port2 } = new MessageChannelMain();
    this.storeServer.postMessage(access, [port1]);
    return port2;
  }

  cancelAll(): void {
    for (const abort of this.running.values()) abort.abort();
  }

  close(): void {
    this.cancelAll();
    for (const pool of [this.pool, this.shortJobs, this.compute]) pool.killWorkers();
    this.storeServer?.kill();
    for (const path of [...this.temporaries, this.folder]) removeFolder(path);
  }

  private async findAdapter(): Promise<JobOutcome<'adapter'>> {
    this.adapter ??= this.compute.run({
      ...UNHEARD,
      request: { kind: 'adapter' },
      scope: '',
      signal: new AbortController().signal,
    }) as Promise<JobOutcome<'adapter'>>;
    const outcome = await this.adapter;
    if (outcome.status !== 'done' || !outcome.value) this.adapter = undefined;
    return outcome;
  }

  private async poolFor(request: JobRequest): Promise<WorkerPool> {
    if (isShortJob(request)) return this.shortJobs;
    if (request.kind === 'compile') return this.compute;
    if (request.kind !== 'tool') return this.pool;
    if (backendFor(request.backend, toolNamed(request.tool), request.inputs, request.parameters) === 'cpu')
      return this.pool;
    const found = await this.findAdapter();
    return runsOnGpu(request.backend, (found.status === 'done' && found.value) || undefined) ? this.compute : this.pool;
  }
}
