import type { StoreTask } from '../../../parallel/tasks.ts';
import type { GroundTileRequest } from './classify-tile.ts';

export const CLASSIFY_TILE: StoreTask<GroundTileRequest, Uint32Array[]> = {
  name: 'classify-tile',
  load: async () => (await import('./classify-tile.ts')).classifyTile,
};
