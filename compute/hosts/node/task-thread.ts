// The script of a Node thread.

import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import { runLoopJob } from '../worker/loop-jobs.ts';
import { serveJobs } from '../worker/serve-jobs.ts';
import { runTaskJob } from '../worker/task-jobs.ts';
import { FileStore } from './file-store.ts';
import { nodeFiles, reopened } from './file-system.ts';

serveJobs(nodeEndpoint(parentPort as MessagePort), (scope) => new FileStore(workerData, scope), {
  task: (job, call) => runTaskJob(job, nodeFiles, call),
  loop: (job, call) => runLoopJob(job, call, call.file && reopened(job.store, call.file)),
});
