import type { Subview } from '../camera-views.ts';
import type { Heartbeat, PendingMasks } from '../method.ts';
import type { PointBatch } from '../point-batches.ts';

/** Keys below this are fixed-point depths. Those above are float32 bits, for what lies beyond `linearDepth`. */
export const LINEAR_KEYS = 2 ** 31;

/** A source index and a depth key. */
export const PIXEL_BYTES = 8;
export const TILE = { width: 32, height: 16 };

/** A tile fills a page of memory and 4 x 2 pixels fill a cache line, so a block of points touches few of either. */
export function cellOf(x: number, y: number, width: number): number {
  const tile = Math.imul(y >> 4, (width + 31) >> 5) + (x >> 5);
  return (tile << 9) | ((y & 14) << 5) | ((x & 28) << 1) | ((y & 1) << 2) | (x & 3);
}

/** A band of a photo's rows. */
export interface PixelView extends Subview {
  /** A power of two; depths below it are compared in fixed point. It is the same for every band. */
  linearDepth: number;
}

/** What differs between the back ends: each pixel's nearest depth and source index, for a batch of views. */
export interface PixelBuffers {
  clear(cells: number): void;
  draw(pointBatch: PointBatch<PixelView>, advance: Heartbeat): Promise<void>;
  test(pointBatch: PointBatch<PixelView>, advance: Heartbeat): Promise<PendingMasks>;
}
