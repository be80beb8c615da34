import type { Load } from '../loads.ts';
import type { Advance } from '../method.ts';
import type { View } from '../views.ts';

/** Keys below this are fixed-point depths. Those above are float32 bits, for what lies beyond `linearDepth`. */
export const LINEAR_KEYS = 2 ** 31;

/** A band of a photo's rows. */
export interface PixelView extends View {
  /** A power of two; depths below it are compared in fixed point. It is the same for every band. */
  linearDepth: number;
}

/** What differs between the back ends: each pixel's nearest depth and source index, for a batch of views. */
export interface PixelBuffers {
  clear(cells: number): void;
  /** Makes `load` the one that `draw` and `test` work on. */
  take(load: Load<PixelView>, positions: Float32Array, sourceIndices: Uint32Array): void;
  draw(advance: Advance): Promise<void>;
  /** The load's masks. */
  test(advance: Advance): Promise<Uint32Array>;
}
