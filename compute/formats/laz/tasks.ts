import type { BlobRef } from '../../core/store.ts';
import type { StoreTask } from '../../parallel/tasks.ts';
import type { LazRun } from './decode-run.ts';
import type { EncodedRun, PlainRun } from './encoder/encode-run.ts';

export const DECODE_LAZ: StoreTask<LazRun, BlobRef> = {
  name: 'decode-laz',
  load: async () => (await import('./decode-run.ts')).decodeRun,
};

export const ENCODE_LAZ: StoreTask<PlainRun, EncodedRun> = {
  name: 'encode-laz',
  load: async () => (await import('./encoder/encode-run.ts')).encodeRun,
};
