// The script of a task thread.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import { serveJobs } from '../worker/serve-jobs.ts';
import { runTaskJob } from '../worker/task-jobs.ts';
import { FileStore } from './file-store.ts';
import { nodeFiles } from './file-system.ts';

serveJobs(nodeEndpoint(parentPort as MessagePort), (scope) => new FileStore(workerData, scope), 1, {
  task: (job, call) => runTaskJob(job, nodeFiles, call),
});
