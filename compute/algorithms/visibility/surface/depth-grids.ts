import type { PendingMasks } from '../method.ts';
import type { PointBatch } from '../point-batches.ts';
import type { GridView } from './grids.ts';

// grid.wgsl takes these as overrides.
export const TOLERANCES = {
  /** The fraction of a depth that rounding may be wrong by. */
  ROUNDING: 1e-5,
  /** A surfel whose plane passes the eye closer than this fraction of its distance is edge on, and hides nothing. */
  EDGE_ON: 1e-4,
  /** However slanted a surface is, its tolerance counts for at most this many times as much along a ray. */
  MAX_SLANT: 6,
  /** The steepest slope that is allowed for across a cell: 89.5°. */
  MAX_SLOPE: 120,
  /** A lone point has no slope to go by, and is hidden by what is this many of its radii in front of it. */
  POINT_RADII: 16,
  /** A change of slope by more than this is a depth edge. A right-angled crease, seen from midway, changes it by two. */
  EDGE_SLOPE: 3,
  /** Triangles are widened by this fraction of a cell, so that rounding opens no crack between them. */
  SEAM: 0.01,
  /** A point on a crease may find the other surface nearer in the next cell, by about this many cells. */
  RIM_CELLS: 0.6,
  /** What has under this fraction of a surfel's slope is another surface, such as eaves over a wall, and no neighbour. */
  OTHER_SLOPE: 0.4,
  /** Behind another surface, a tolerance counts for this many times as much along a ray. */
  OTHER_SLANT: 1.6,
  /** A surfel whose least cosine is under this lies on a plane, and its slope can be relied on. */
  FLAT_COSINE: 0.02,
  /** Interpolating across a hollow crease puts a mesh too near, by about this many cells. */
  CREASE_CELLS: 3,
};

/**
 * What differs between the back ends: each cell's greatest inverse depth, for a batch of views. `elements` are the
 * batch's surfels or triangles, and `progress` is the job's.
 */
export interface DepthGrids {
  clear(cells: number): void;
  /** A task is a run of elements. Its detail holds a count of stripes, and above bit 16 the stripe of rows to draw. */
  draw(pointBatch: PointBatch<GridView>, elements: Float32Array, progress: number): Promise<void>;
  /** A task is a block of points. With clearances, two more sets of masks follow the first. */
  test(pointBatch: PointBatch<GridView>, elements: Float32Array, progress: number): Promise<PendingMasks>;
}
