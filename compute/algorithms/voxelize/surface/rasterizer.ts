import type { BrickLookup } from '../../../geometry/voxel-grid.ts';
import type { GridPart, PartLayout } from '../grid-space.ts';

export interface RasterizerPlan extends PartLayout {
  trianglesPerBatch: number;
}

/** What differs between the back ends: setting the voxels that triangles overlap. */
export interface VoxelRasterizer {
  begin(part: GridPart): void;
  draw(triangles: Int32Array, advance: (fraction: number) => Promise<void>): Promise<void>;
  /** A slab of the current part; valid until the next call. */
  readSlab(slab: number): Promise<BrickLookup>;
  release?(): void;
}
