import type { StoreTask } from '../../parallel/tasks.ts';
import type { ChunkRequest } from './denoise-chunk.ts';

export const DENOISE_CHUNK: StoreTask<ChunkRequest, number[]> = {
  name: 'denoise-chunk',
  load: async () => (await import('./denoise-chunk.ts')).denoiseChunk,
};
