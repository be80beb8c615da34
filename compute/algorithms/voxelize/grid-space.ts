import { InputError, UsageError } from '../../core/errors.ts';
import { grouped, rounded } from '../../core/wording.ts';
import { type Bounds, sizeOf } from '../../geometry/bounds.ts';
import { vec3 } from '../../geometry/vector.ts';
import {
  BRICK_WORDS,
  type BrickLookup,
  brickCounts,
  bricksPerSlab,
  type GridFrame,
  MAX_GRID_SIDE,
} from '../../geometry/voxel-grid.ts';
import type { ComputeContext } from '../context.ts';

/**
 * Vertices are rounded to 1/4096 of a voxel. That puts a face meant to lie on a voxel boundary exactly
 * there, and makes every coordinate and every difference of two an exact float32.
 */
export const SUBVOXEL_BITS = 12;
export const SUBVOXELS = 2 ** SUBVOXEL_BITS;
/** Three corners of three coordinates, in subvoxels. */
export const TRIANGLE_WORDS = 9;

export const DEFAULT_RESOLUTION = 256;

export type GridContext = Pick<ComputeContext, 'job' | 'clock' | 'gpu'>;

export interface GridSize {
  /** Voxels along the longest side. */
  resolution?: number;
  /** Instead: one size, or one for each axis. */
  voxelSize?: number | number[];
}

/** The part of the grid that is in memory: whole slabs, from `firstZ` up to `endZ`. */
export interface GridPart {
  firstZ: number;
  endZ: number;
}

export interface PartLayout {
  bricksAlongY: number;
  /** Every brick of a slab is present, in the order of a stored slab's table. */
  slabWords: number;
  slabsPerPart: number;
}

/** Half the budget goes to the part, but never less than one slab. */
export function partLayout(
  { job, gpu }: GridContext,
  { dims }: GridFrame,
  maxBytes = gpu?.gpu.maxBindingBytes ?? 2 ** 30,
): PartLayout {
  const [, bricksAlongY, slabCount] = brickCounts(dims);
  const slabWords = bricksPerSlab(dims) * BRICK_WORDS;
  const affordable = Math.floor(Math.min(job.memoryBudget / 2, maxBytes) / (4 * slabWords));
  return { bricksAlongY, slabWords, slabsPerPart: Math.max(1, Math.min(slabCount, affordable)) };
}

/** The bricks of a slab that has every one, from `words[first]` on. */
export function denseBricks(words: Uint32Array, first = 0): BrickLookup {
  return (brick) => words.subarray(first + brick * BRICK_WORDS, first + (brick + 1) * BRICK_WORDS);
}

/** Triangles that lie within a grid. */
export interface GridTriangles {
  /** x, y, z in subvoxels. */
  vertices: Int32Array;
  indices: Uint32Array;
}

/** The smallest grid that starts at the low corner of `bounds` and holds them. */
export function frameAround(bounds: Bounds, { resolution = 1, voxelSize }: GridSize): GridFrame {
  const extent = sizeOf(bounds);
  const given = [voxelSize ?? Math.max(...extent) / resolution].flat();
  if (given.some((size) => size <= 0)) {
    if (voxelSize !== undefined) throw new UsageError('a voxel size must be above 0');
    throw new InputError('the model has no size: all of it is at one point');
  }
  const sizes = vec3((axis) => given[axis] ?? given[0]);
  const dims = vec3((axis) => Math.max(1, Math.ceil(Math.round((extent[axis] / sizes[axis]) * SUBVOXELS) / SUBVOXELS)));
  const most = Math.max(...dims);
  if (most > MAX_GRID_SIDE) {
    const least = given.map((size, axis) => {
      const side = given.length > 1 ? extent[axis] : Math.max(...extent);
      return rounded(Math.max(size, (1.01 * side) / MAX_GRID_SIDE), 3);
    });
    throw new InputError(
      `a voxel size of ${given} needs ${grouped(most)} voxels on the longest side, and the limit is ${grouped(MAX_GRID_SIDE)}; use ${least} or more`,
    );
  }
  return { dims, origin: bounds.min, voxelSize: sizes };
}

/** Where voxel x, y, z lies in whole slabs that have every brick. Its bit is `x & 31`. */
export function wordOf(x: number, y: number, z: number, bricksAlongY: number, slabWords: number): number {
  return (z >> 5) * slabWords + (((x >> 5) * bricksAlongY + (y >> 5)) << 10) + ((z & 31) << 5) + (y & 31);
}
