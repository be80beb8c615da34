import type { SurfelRun } from '../../../geometry/cloud/cloud.ts';
import type { StoreTask } from '../../../parallel/tasks.ts';
import type { FitRequest } from './fit-run.ts';

export const FIT_SURFELS: StoreTask<FitRequest, SurfelRun> = {
  name: 'fit-surfels',
  load: async () => (await import('./fit-run.ts')).fitRun,
};
