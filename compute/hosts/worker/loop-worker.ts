// The script of a Web Worker that shares the compute worker's memory.
import type { Store } from '../../core/store.ts';
import { runLoopJob } from './loop-jobs.ts';
import { serveJobs } from './serve-jobs.ts';

// A loop that uses the store is kept from these threads.
serveJobs(self, () => ({}) as Store, { loop: (job, call) => runLoopJob(job, call) });
