import type { RunGrid } from './run-grid.ts';

/** Empty cells on every side of a working grid, so that no neighbourhood needs a bounds check. */
export const MARGIN = 2;
/** Three cells of fine voxels then fit in a word. */
export const MAX_FACTOR = 10;

/** A solid in finer voxels than the cells that its skeleton is found in. Its first voxel lies just inside the margin. */
export interface FineSolid {
  runs: RunGrid;
  /** Fine voxels along a cell's side. */
  factor: number;
  /** Whether voxels that share only an edge or a corner are joined, as a mask's are. */
  joinsCorners: boolean;
}
