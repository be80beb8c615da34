import type { Vec3 } from '../../../geometry/vector.ts';
import { MAX_GRID_SIDE } from '../../../geometry/voxel-grid.ts';
import { paddedDims } from './resample.ts';

/** A byte for each cell, and an octree over the boundary, then fit the smallest binding that a device may have. */
export const MAX_CELLS = 2 ** 27;
export const MAX_BOUNDARY_VOXELS = 1_390_000;
const BYTES_PER_CELL = 11;
const BYTES_PER_VOXEL = 40;

/** What a solid comes to at one resolution. */
export interface Census {
  resolution: number;
  voxels: number;
  boundary: number;
}

export function takeCensus(mask: Uint8Array, [width, height]: Vec3, resolution: number): Census {
  const plane = width * height;
  let [voxels, inner] = [0, 0];
  for (let cell = plane; cell < mask.length - plane; cell++) {
    if (mask[cell] === 0) continue;
    voxels++;
    inner +=
      mask[cell - 1] &
      mask[cell + 1] &
      mask[cell - width] &
      mask[cell + width] &
      mask[cell - plane] &
      mask[cell + plane];
  }
  return { resolution, voxels, boundary: voxels - inner };
}

/** The sizes of grid that one object may have. */
export class Limits {
  constructor(
    private readonly extent: Vec3,
    private readonly memoryBudget: number,
  ) {}

  dimsAt(resolution: number): Vec3 {
    return paddedDims(this.extent, Math.max(...this.extent) / resolution);
  }

  /** The limit that a resolution passes, if any, going by a census at that or any other resolution. */
  passedAt(resolution: number, census?: Census): 'grid' | 'memory' | undefined {
    const cells = this.dimsAt(resolution).reduce((product, side) => product * side);
    const ratio = resolution / (census?.resolution ?? resolution);
    // An estimate from another resolution needs some room for error.
    const room = ratio === 1 ? 1 : 1.15;
    const [voxels, boundary] = [room * (census?.voxels ?? 0) * ratio ** 3, room * (census?.boundary ?? 0) * ratio ** 2];
    if (resolution > MAX_GRID_SIDE - 8 || cells > MAX_CELLS || boundary > MAX_BOUNDARY_VOXELS) return 'grid';
    return cells * BYTES_PER_CELL + voxels * BYTES_PER_VOXEL > this.memoryBudget ? 'memory' : undefined;
  }

  finest(census?: Census): number {
    let resolution = MAX_GRID_SIDE;
    while (resolution > 1 && this.passedAt(resolution, census)) resolution--;
    return resolution;
  }
}
