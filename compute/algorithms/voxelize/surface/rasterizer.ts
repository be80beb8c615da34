import type { BrickLookup } from '../../../geometry/voxel-grid.ts';
import type { GridPart, GridTriangles, PartLayout } from '../grid-space.ts';

export interface RasterizerPlan extends PartLayout {
  trianglesPerBatch: number;
  /** The most that all the vertices may take on a device. */
  vertexBytes: number;
}

/** What differs between the back ends: setting the voxels that triangles overlap. */
export interface VoxelRasterizer {
  begin(part: GridPart): void;
  /** A batch of triangles that reach into the part. Every batch has the same vertices. */
  draw(triangles: GridTriangles, advance: (fraction: number) => Promise<void>): Promise<void>;
  /** A slab of the current part; valid until the next call. */
  readSlab(slab: number): Promise<BrickLookup>;
  release?(): void;
}
