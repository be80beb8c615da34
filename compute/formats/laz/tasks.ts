import type { StoreTask } from '../../parallel/tasks.ts';
import type { EncodedRun, PlainRun } from './encode-run.ts';

export const ENCODE_LAZ: StoreTask<PlainRun, EncodedRun> = {
  name: 'encode-laz',
  load: async () => (await import('./encode-run.ts')).encodeRun,
};
