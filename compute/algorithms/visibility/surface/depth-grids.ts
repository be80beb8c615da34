import type { Advance, PendingMasks } from '../method.ts';
import type { PointBatch } from '../point-batches.ts';
import type { GridView } from './grids.ts';

// surface.wgsl takes these as overrides.
export const TOLERANCES = {
  /** A patch is drawn at the back of its thickness, and its points are lifted by this fraction of it. */
  LIFT: 0.35,
  /** The fraction of a depth that rounding may be wrong by. */
  ROUNDING: 1e-5,
  /** A patch whose plane passes the eye closer than this fraction of its distance is edge on, and hides nothing. */
  EDGE_ON: 1e-4,
  /** However slanted a patch is, its thickness counts for at most this many times as much along a ray. */
  MAX_SLANT: 12,
  /** The steepest slope that is allowed for across a cell: 89.5°. */
  MAX_SLOPE: 120,
  /** A lone point has no slope to go by, and is hidden by what is this many of its radii in front of it. */
  POINT_RADII: 16,
};

export interface LoadedSurface {
  positions: Float32Array;
  patches: Float32Array;
  patchOf: Uint16Array;
}

/** What differs between the back ends: each cell's greatest inverse depth, for a batch of views. */
export interface DepthGrids {
  clear(cells: number): void;
  /** A task is a run of patches. Its detail holds a count of stripes, and above bit 16 the stripe of rows to draw. */
  draw(pointBatch: PointBatch<GridView>, patches: Float32Array, advance: Advance): Promise<void>;
  /** A task is a block of points. */
  test(pointBatch: PointBatch<GridView>, patches: Float32Array, advance: Advance): Promise<PendingMasks>;
}
