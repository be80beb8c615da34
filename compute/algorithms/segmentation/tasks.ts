import type { BlobRef } from '../../core/store.ts';
import type { StoreTask } from '../../parallel/tasks.ts';
import type { SlabRequest } from './test-slab.ts';

export const TEST_SLAB: StoreTask<SlabRequest, BlobRef> = {
  name: 'test-slab',
  load: async () => (await import('./test-slab.ts')).testSlab,
};
