import { Gpu, summarizeAdapter } from '../../gpu/device.ts';
import { toolNamed } from '../../tools/registry.ts';
import type { ThreadStarter } from './job-threads.ts';
import { StoreConnection } from './remote-store.ts';
import { poolSizeFor } from './remote-workers.ts';
import { type JobHandlers, serveJobs } from './serve-jobs.ts';
import { runToolJob } from './tool-jobs.ts';

let gpu: Gpu | undefined;

const ADAPTER_TRIES = 4;
const RETRY_MS = 300;

/** Chromium offers no adapter while its GPU process is restarting, as it may be at start-up or after a crash. */
async function requestAdapter(): Promise<GPUAdapter | null> {
  for (let tries = 1; ; tries++) {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' }).catch(() => null);
    if (adapter || tries === ADAPTER_TRIES) return adapter ?? null;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** A lost device fails the job that was using it; the next job gets a new one. */
async function workingGpu(): Promise<Gpu> {
  if (gpu && !gpu.lostReason) return gpu;
  const adapter = await requestAdapter();
  if (!adapter) throw new Error('the WebGPU adapter is no longer available; use the CPU back end');
  gpu = await Gpu.open(adapter);
  return gpu;
}

const startLoopWorker: ThreadStarter = (onExit) => {
  const worker = new Worker(new URL('./loop-worker.ts', import.meta.url), { type: 'module' });
  const stop = (): void => {
    worker.terminate();
    onExit();
  };
  worker.addEventListener('error', stop);
  return { endpoint: worker, stop };
};

const handlers: JobHandlers = {
  adapter: async () => {
    const adapter = await requestAdapter();
    return adapter && summarizeAdapter(adapter);
  },
  async compile(_, { tool, parameters }) {
    const device = await workingGpu();
    // A job that follows need not wait for kernels that it does not use.
    void device.compileAhead((await toolNamed(tool).kernels?.(device, parameters)) ?? []);
    return null;
  },
  tool: async (job, request) => runToolJob(job, request, await workingGpu()),
};

addEventListener('message', ({ ports: [jobPort, storePort] }: MessageEvent) => {
  const connection = new StoreConnection(storePort);
  const threads = { size: poolSizeFor(navigator.hardwareConcurrency), start: startLoopWorker };
  serveJobs(jobPort, (scope) => connection.store(scope), handlers, threads && { ...threads, lackStore: true });
});
