import type { StoreTask } from '../../../parallel/tasks.ts';
import type { RasterTileRequest } from './cloud-tile.ts';

export const RASTERIZE_TILE: StoreTask<RasterTileRequest, Uint32Array> = {
  name: 'rasterize-tile',
  load: async () => (await import('./cloud-tile.ts')).rasterizeTile,
};
