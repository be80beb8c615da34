import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import type { ThreadStarter } from '../worker/job-threads.ts';
import { poolSizeFor } from '../worker/remote-workers.ts';

/** The build puts it beside the entry scripts, and this code in one of them or in their folder of chunks. */
const SCRIPT = ['./', '../'].map((folder) => new URL(`${folder}task-thread.js`, import.meta.url)).find(existsSync);

export function nodePoolSize(): number {
  return poolSizeFor(Number(process.env.MESHWRIGHT_THREADS) || availableParallelism());
}

/** Undefined where the threads' script is missing, as after another bundler. */
export function nodeThreads(storeFolder: string, script = SCRIPT): ThreadStarter | undefined {
  return (
    script &&
    ((onExit) => {
      const thread = new Worker(script, { workerData: storeFolder, execArgv: [] });
      // An exit follows any error, and fails the task.
      thread.on('error', () => undefined).once('exit', onExit);
      return { endpoint: nodeEndpoint(thread), stop: () => void thread.terminate() };
    })
  );
}
