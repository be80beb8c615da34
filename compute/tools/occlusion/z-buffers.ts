import type { Load } from './loads.ts';

export interface ZBufferPlan {
  /** Whether only the nearest point of each pixel is seen, which needs its source index kept too. */
  nearest: boolean;
  maxPixels: number;
  maxPoints: number;
}

export interface LoadedPoints {
  positions: Float32Array;
  /** Empty unless `nearest`. */
  sourceIndices: Uint32Array;
}

/** What differs between the back ends: the z-buffers of one batch of views. */
export interface ZBuffers {
  clear(pixels: number): void;
  /** Makes `load` the one that `draw` and `count` work on. */
  take(load: Load, points: LoadedPoints): void;
  draw(advance: () => Promise<void>): Promise<void>;
  /** How many of the batch's views see each point; valid until the next call. */
  count(advance: () => Promise<void>): Promise<Uint32Array>;
}
