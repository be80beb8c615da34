import type { BlobRef } from '../../../core/store.ts';
import type { StoreTask } from '../../../parallel/tasks.ts';
import type { RasterTileRequest } from './cloud-tile.ts';

export const RASTERIZE_TILE: StoreTask<RasterTileRequest, BlobRef> = {
  name: 'rasterize-tile',
  load: async () => (await import('./cloud-tile.ts')).rasterizeTile,
};
