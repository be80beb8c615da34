import type { GridPart } from '../grid-space.ts';

export interface RasterizerPlan {
  bricksAlongY: number;
  /** Every brick of a slab is present, in the order of a stored slab's table. */
  slabWords: number;
  slabsPerPart: number;
  trianglesPerBatch: number;
}

/** What differs between the back ends: setting the voxels that triangles overlap. */
export interface Rasterizer {
  begin(part: GridPart): void;
  draw(triangles: Int32Array, advance: (fraction: number) => Promise<void>): Promise<void>;
  /** A slab of the current part; valid until the next call. */
  readSlab(slab: number): Promise<Uint32Array>;
  release?(): void;
}
