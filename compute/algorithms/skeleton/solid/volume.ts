import { ByteRuns } from '../../../core/byte-runs.ts';
import type { Job } from '../../../core/job.ts';
import { squaredDistancesInSteps } from '../../../geometry/distance-transform.ts';
import { add, length, scale, subtract, type Vec3 } from '../../../geometry/vector.ts';
import { sharedArray, toShared } from '../../../parallel/shared-arrays.ts';
import { neighbourOffsets } from '../neighbourhood.ts';

/** Voxels are listed in cubic blocks of this side, each of which is one workgroup's share of the field. */
export const BLOCK_SIDE = 4;
/** A block is its first slot, its count of voxels and the cell of its deepest. */
export const BLOCK_WORDS = 3;

/** A `SolidVoxels` as other threads get it. */
export interface VolumeArrays {
  dims: Vec3;
  mask: Uint8Array;
  /** By cell: the distance to the nearest centre of a voxel outside. */
  depths: Float32Array;
  /** By slot. */
  cells: Int32Array;
  /** By cell; -1 outside. */
  slots: Int32Array;
  blocks: Uint32Array;
  deepest: number;
}

/**
 * A solid of cubic voxels with an empty margin. A voxel's centre has whole coordinates, and lengths are in voxels.
 * A cell is a place in the grid; a slot is a place in the list of solid voxels.
 */
export class SolidVoxels {
  readonly dims: Vec3;
  readonly mask: Uint8Array;
  readonly depths: Float32Array;
  readonly cells: Int32Array;
  readonly slots: Int32Array;
  readonly blocks: Uint32Array;
  readonly deepest: number;
  readonly offsets: Int32Array;
  /** By slot: scratch space for a flood, which leaves it all zeros. */
  readonly marks: Uint8Array;

  constructor(readonly shared: VolumeArrays) {
    ({ dims: this.dims, mask: this.mask, depths: this.depths, deepest: this.deepest } = shared);
    ({ cells: this.cells, slots: this.slots, blocks: this.blocks } = shared);
    this.offsets = neighbourOffsets(shared.dims);
    this.marks = new Uint8Array(shared.cells.length);
  }

  /** Each of `dims` is a multiple of `BLOCK_SIDE`. */
  static async measure(job: Job, mask: Uint8Array, dims: Vec3): Promise<SolidVoxels> {
    const advance = (fraction: number): Promise<void> => job.advance('Measuring depth', fraction);
    const depths = sharedArray(Float32Array, mask.length);
    await squaredDistancesInSteps(mask, dims, { to: 'unset' }, advance, depths);
    const [cells, slots] = [
      sharedArray(Int32Array, takeRoots(mask, depths)),
      sharedArray(Int32Array, mask.length).fill(-1),
    ];
    const arrays = { dims, mask: toShared(mask), depths, cells, slots };
    return new SolidVoxels({ ...arrays, ...listBlocks(arrays) });
  }

  get count(): number {
    return this.cells.length;
  }

  pointOfCell(cell: number): Vec3 {
    const line = Math.floor(cell / this.dims[0]);
    return [cell - line * this.dims[0], line % this.dims[1], Math.floor(line / this.dims[1])];
  }

  pointOf(slot: number): Vec3 {
    return this.pointOfCell(this.cells[slot]);
  }

  depthOf(slot: number): number {
    return this.depths[this.cells[slot]];
  }

  /** Between two slots' centres. */
  gapBetween(a: number, b: number): number {
    const { cells, dims } = this;
    const lineA = (cells[a] / dims[0]) | 0;
    const lineB = (cells[b] / dims[0]) | 0;
    const z = ((lineA / dims[1]) | 0) - ((lineB / dims[1]) | 0);
    const y = lineA - lineB - z * dims[1];
    const x = cells[a] - cells[b] - (lineA - lineB) * dims[0];
    return Math.sqrt(x * x + y * y + z * z);
  }

  cellAt(point: Vec3): number {
    return Math.round(point[0]) + this.dims[0] * (Math.round(point[1]) + this.dims[1] * Math.round(point[2]));
  }

  /** The depth of the voxel that holds the point; zero outside. */
  depthAt(point: Vec3): number {
    return this.depths[this.cellAt(point)];
  }

  /** How far a ray from a point inside goes before it leaves the solid, or `limit` if that is less. */
  reach(from: Vec3, direction: Vec3, limit: number): number {
    const { depths } = this;
    const width = this.dims[0];
    const height = this.dims[1];
    const x = from[0] + 0.5;
    const y = from[1] + 0.5;
    const z = from[2] + 0.5;
    for (let t = 0; t < limit; ) {
      const line = ((y + t * direction[1]) | 0) + height * ((z + t * direction[2]) | 0);
      const depth = depths[((x + t * direction[0]) | 0) + width * line];
      if (depth === 0) return Math.max(0, t - 0.25);
      t += Math.max(0.5, depth - 1.5);
    }
    return limit;
  }

  sees(from: Vec3, to: Vec3): boolean {
    const way = subtract(to, from);
    const distance = length(way);
    return distance === 0 || this.reach(from, scale(way, 1 / distance), distance) === distance;
  }

  /** The exact distance from any point inside to the nearest centre of a voxel outside. */
  radiusAt(point: Vec3): number {
    const { dims, mask } = this;
    const cell = this.cellAt(point);
    const slack = length(subtract(point, this.pointOfCell(cell))) + 1e-3;
    const [inner, outer] = [Math.max(0, this.depths[cell] - slack), this.depths[cell] + slack];
    const [low, high] = [add(point, [-outer, -outer, -outer]), add(point, [outer, outer, outer])];
    let least = outer * outer;
    for (let z = Math.max(0, Math.ceil(low[2])); z <= high[2] && z < dims[2]; z++) {
      for (let y = Math.max(0, Math.ceil(low[1])); y <= high[1] && y < dims[1]; y++) {
        const across = (y - point[1]) ** 2 + (z - point[2]) ** 2;
        if (across >= least) continue;
        const clear = Math.sqrt(Math.max(0, inner * inner - across));
        const line = dims[0] * (y + dims[1] * z);
        for (let side = -1; side <= 1; side += 2) {
          for (let x = side * Math.ceil(side * point[0] + clear); across + (x - point[0]) ** 2 < least; x += side)
            if (!mask[line + x]) least = across + (x - point[0]) ** 2;
        }
      }
    }
    return Math.sqrt(least);
  }
}

type Unlisted = Omit<VolumeArrays, 'blocks' | 'deepest'>;

/** Turns the squared depths into depths, and returns the count of solid voxels. */
function takeRoots(mask: Uint8Array, depths: Float32Array): number {
  const runs = new ByteRuns(mask);
  let count = 0;
  for (let cell = runs.skip(0, 0); cell < mask.length; cell = runs.skip(0, cell))
    for (; cell < mask.length && mask[cell] !== 0; cell++, count++) depths[cell] = Math.sqrt(depths[cell]);
  return count;
}

/** Fills in the cells and the slots. */
function listBlocks(arrays: Unlisted): Pick<VolumeArrays, 'blocks' | 'deepest'> {
  const { dims, depths, cells, mask } = arrays;
  const rows = new Int32Array(mask.buffer, mask.byteOffset, mask.length / BLOCK_SIDE);
  const blocks: number[] = [];
  let deepest = 0;
  for (let z = 0, first = 0; z < dims[2]; z += BLOCK_SIDE) {
    for (let y = 0; y < dims[1]; y += BLOCK_SIDE) {
      for (let x = 0; x < dims[0]; x += BLOCK_SIDE) {
        const end = listBlock(arrays, rows, x + dims[0] * (y + dims[1] * z), first);
        if (end === first) continue;
        let eye = cells[first];
        for (let slot = first; slot < end; slot++) if (depths[cells[slot]] > depths[eye]) eye = cells[slot];
        blocks.push(first, end - first, eye);
        deepest = Math.max(deepest, depths[eye]);
        first = end;
      }
    }
  }
  return { blocks: toShared(Uint32Array.from(blocks)), deepest };
}

/** Gives the block's voxels the slots from `first` on, and returns the next. `rows` is the mask, a block's row to a word. */
function listBlock({ mask, cells, slots, dims }: Unlisted, rows: Int32Array, corner: number, first: number): number {
  let slot = first;
  for (let z = 0; z < BLOCK_SIDE; z++) {
    for (let y = 0; y < BLOCK_SIDE; y++) {
      const start = corner + dims[0] * (y + dims[1] * z);
      if (rows[start >> 2] === 0) continue;
      for (let cell = start; cell < start + BLOCK_SIDE; cell++) {
        if (mask[cell] === 0) continue;
        cells[slot] = cell;
        slots[cell] = slot++;
      }
    }
  }
  return slot;
}
