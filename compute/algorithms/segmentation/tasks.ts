import type { StoreTask } from '../../parallel/tasks.ts';
import type { SlabRequest, TestedSlab } from './test-slab.ts';

export const TEST_SLAB: StoreTask<SlabRequest, TestedSlab> = {
  name: 'test-slab',
  load: async () => (await import('./test-slab.ts')).testSlab,
};
