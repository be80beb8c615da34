import type { BlobRef } from '../../core/store.ts';
import type { StoreTask } from '../../parallel/tasks.ts';

/** Triangles in the store. `vertices` is float32: x, y, z in space, or u, v once they are laid flat. */
export interface AtlasPiece {
  vertices: BlobRef;
  indices: BlobRef;
}

/** Cuts a piece into charts and flattens them, in the piece's own units. It removes the piece that it is given. */
export const CUT_CHARTS: StoreTask<AtlasPiece, AtlasPiece> = {
  name: 'cut-charts',
  needsEval: true,
  load: async () => (await import('./xatlas.ts')).cutCharts,
};

/** Gives u and v for every corner of the flat pieces, which it removes; or null if the image is too small for them. */
export const PACK_CHARTS: StoreTask<{ pieces: AtlasPiece[]; size: number }, BlobRef | null> = {
  name: 'pack-charts',
  needsEval: true,
  load: async () => (await import('./xatlas.ts')).packCharts,
};
