import type { StoreTask } from '../../../parallel/tasks.ts';
import type { FitRequest, FittedRun } from './fit-run.ts';

export const FIT_PATCHES: StoreTask<FitRequest, FittedRun> = {
  name: 'fit-patches',
  load: async () => (await import('./fit-run.ts')).fitRun,
};
