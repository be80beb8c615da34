import type { StoreTask } from '../../core/crew.ts';
import type { BlobRef } from '../../core/store.ts';
import type { LazRun } from './decode-run.ts';

export const DECODE_LAZ: StoreTask<LazRun, BlobRef> = {
  name: 'decode-laz',
  load: async () => (await import('./decode-run.ts')).decodeRun,
};
