import { BudgetError, InputError } from '../../../core/errors.ts';
import { byteSize, grouped } from '../../../core/wording.ts';
import { type Vec3, vec3 } from '../../../geometry/vector.ts';
import { MAX_GRID_SIDE } from '../../../geometry/voxel-grid.ts';
import { MARGIN } from '../fine-solid.ts';
import type { MaskGrid } from '../voxel-loops.ts';
import { BLOCK_SIDE } from './volume.ts';

/** A byte for each cell, and an octree over the boundary, then fit the smallest binding that a device may have. */
const MAX_CELLS = 2 ** 27;
const MAX_BOUNDARY_VOXELS = 1_390_000;
const MAX_SIDE = MAX_GRID_SIDE - 8;
/** The solid's arrays then fit a heap, whatever the memory budget. */
const MAX_VOXELS = 45_000_000;
const BYTES_PER_CELL = 11;
const BYTES_PER_VOXEL = 40;

/** What a solid comes to at one size of voxel. */
export interface Census {
  voxelSize: number;
  voxels: number;
  boundary: number;
}

export function takeCensus({ loops, dims }: MaskGrid): Omit<Census, 'voxelSize'> {
  let [voxels, inner] = [0, 0];
  for (let z = 1; z < dims[2] - 1; z++) {
    voxels += loops.countSolid(z, 0);
    inner += loops.countSolid(z, 1);
  }
  return { voxels, boundary: voxels - inner };
}

export function paddedDims(extent: Vec3, voxelSize: number): Vec3 {
  return vec3((axis) => BLOCK_SIDE * Math.ceil((Math.ceil(extent[axis] / voxelSize - 1e-6) + 2 * MARGIN) / BLOCK_SIDE));
}

/** The sizes of voxel that one solid may have. */
export class VoxelSizeLimits {
  constructor(
    private readonly extent: Vec3,
    private readonly memoryBudget: number,
  ) {}

  cellsAt(voxelSize: number): number {
    return paddedDims(this.extent, voxelSize).reduce((product, side) => product * side);
  }

  /** The limit that a size passes, if any, going by a census at that or any other size. */
  passedAt(voxelSize: number, census?: Census): 'grid' | 'memory' | undefined {
    const cells = this.cellsAt(voxelSize);
    const ratio = (census?.voxelSize ?? voxelSize) / voxelSize;
    // An estimate from another size needs some room for error.
    const room = ratio === 1 ? 1 : 1.15;
    const [voxels, boundary] = [room * (census?.voxels ?? 0) * ratio ** 3, room * (census?.boundary ?? 0) * ratio ** 2];
    const isLong = Math.max(...this.extent) / voxelSize > MAX_SIDE + 1e-6;
    if (isLong || cells > MAX_CELLS || voxels > MAX_VOXELS || boundary > MAX_BOUNDARY_VOXELS) return 'grid';
    return cells * BYTES_PER_CELL + voxels * BYTES_PER_VOXEL > this.memoryBudget ? 'memory' : undefined;
  }

  /** The least size from `voxelSize` up that passes no limit. */
  fitting(voxelSize: number, census?: Census): number {
    let size = voxelSize;
    while (this.passedAt(size, census) && size < Math.max(...this.extent)) size *= 1.02;
    return size;
  }

  /** For a size that passes a limit. `side` is what a resolution divides. */
  refusal(voxelSize: number, census: Census, side: number): InputError {
    const isOverGrid = this.passedAt(voxelSize, census.voxelSize === voxelSize ? census : undefined) === 'grid';
    const limit = isOverGrid
      ? `is over the limit of ${grouped(MAX_SIDE)} voxels a side, ${grouped(MAX_CELLS)} in all, ${grouped(MAX_VOXELS)} in the solid and ${grouped(MAX_BOUNDARY_VOXELS)} on the boundary`
      : `needs more than the memory budget of ${byteSize(this.memoryBudget)}`;
    const finest = Math.max(1, Math.floor(side / this.fitting(voxelSize, census)));
    const dims = paddedDims(this.extent, voxelSize).join(' x ');
    return new (isOverGrid ? InputError : BudgetError)(
      `a grid of ${dims} ${limit}; use a resolution of ${finest} or less`,
    );
  }
}

const PROBE_RESOLUTION = 96;

/** The solid at a size that the user chose. Where that is too small, the message has a resolution that will do. */
export async function withinLimits<Made extends Census>(
  limits: VoxelSizeLimits,
  voxelSize: number,
  side: number,
  make: (voxelSize: number) => Promise<Made>,
): Promise<Made> {
  const solid = limits.passedAt(voxelSize) ? undefined : await make(voxelSize);
  if (solid && !limits.passedAt(voxelSize, solid)) return solid;
  throw limits.refusal(voxelSize, solid ?? (await make(limits.fitting(side / PROBE_RESOLUTION))), side);
}
