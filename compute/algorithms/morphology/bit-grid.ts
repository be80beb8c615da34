import type { Job } from '../../core/job.ts';
import { GridWriter } from '../../geometry/grid-writer.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import {
  BRICK_SIDE,
  BRICK_WORDS,
  type BrickLookup,
  brickCounts,
  bricksPerSlab,
  FIRST_STORED_BRICK,
  FULL_BRICK,
  FULL_BRICK_WORDS,
  type GridFrame,
  loadSlab,
  lookUpBrick,
  type VoxelData,
} from '../../geometry/voxel-grid.ts';
import { countInBrick } from '../../geometry/voxel-slab.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';

export type Fill = 'empty' | 'full' | 'mixed';

/** A `BitGrid` as the threads of a loop get it. `table` has an entry for each brick, as a stored slab's does. */
export interface SharedBricks {
  dims: Vec3;
  table: Uint32Array;
  stored: Uint32Array;
}

/** The bits of a word from `first` to `last`, either of which may lie beyond it. */
export function spanMask(first: number, last: number): number {
  return (first > 0 ? -1 << first : -1) & (last < 31 ? ~(-2 << last) : -1);
}

/** A grid's sparse bricks in memory, to read and change. Everything outside the grid, or not loaded, is unset. */
export class BitGrid {
  readonly bricks: (Uint32Array | undefined)[];
  readonly perSlab: number;
  readonly slabCount: number;
  private readonly alongX: number;
  private readonly alongY: number;

  constructor(readonly dims: Vec3) {
    [this.alongX, this.alongY, this.slabCount] = brickCounts(dims);
    this.perSlab = bricksPerSlab(dims);
    this.bricks = new Array(this.perSlab * this.slabCount).fill(undefined);
  }

  static async load(job: Job, grid: VoxelData, firstSlab = 0, endSlab = Infinity): Promise<BitGrid> {
    const bits = new BitGrid(grid.dims);
    for (let slab = firstSlab; slab < Math.min(endSlab, bits.slabCount); slab++) {
      await job.advance('Loading voxels', slab / bits.slabCount);
      bits.setSlab(slab, await loadSlab(job.store, grid, slab));
    }
    return bits;
  }

  static ofShared({ dims, table, stored }: SharedBricks): BitGrid {
    const bits = new BitGrid(dims);
    for (const [brick, entry] of table.entries()) bits.bricks[brick] = lookUpBrick(entry, stored);
    return bits;
  }

  /** As a mask. */
  async store(job: Job, frame: GridFrame): Promise<VoxelData> {
    const writer = new GridWriter(job.store, frame);
    for (let slab = 0; slab < this.slabCount; slab++) await writer.addSlab(this.slab(slab));
    return writer.finish();
  }

  toShared(): SharedBricks {
    const table = sharedArray(Uint32Array, this.bricks.length);
    const mixed: Uint32Array[] = [];
    for (const [brick, words] of this.bricks.entries())
      if (words) table[brick] = words === FULL_BRICK_WORDS ? FULL_BRICK : FIRST_STORED_BRICK + mixed.push(words) - 1;
    const stored = sharedArray(Uint32Array, BRICK_WORDS * mixed.length);
    for (const [index, words] of mixed.entries()) stored.set(words, BRICK_WORDS * index);
    return { dims: this.dims, table, stored };
  }

  count(): number {
    return this.bricks.reduce((sum, words) => sum + countInBrick(words), 0);
  }

  slab(slab: number): BrickLookup {
    return (brick) => this.bricks[slab * this.perSlab + brick];
  }

  /** Takes the bricks over; without any it empties the slab. */
  setSlab(slab: number, brickAt?: BrickLookup): void {
    for (let brick = 0; brick < this.perSlab; brick++) this.bricks[slab * this.perSlab + brick] = brickAt?.(brick);
  }

  /** The place in `bricks` of a voxel within the grid. */
  brickOf(x: number, y: number, z: number): number {
    return (z >> 5) * this.perSlab + (x >> 5) * this.alongY + (y >> 5);
  }

  /** The stored row that holds voxel x, y, z. */
  row(x: number, y: number, z: number): number {
    if ((x | y | z) < 0 || x >> 5 >= this.alongX || y >> 5 >= this.alongY || z >> 5 >= this.slabCount) return 0;
    const words = this.bricks[this.brickOf(x, y, z)];
    return words === undefined ? 0 : words[(y & 31) + ((z & 31) << 5)] | 0;
  }

  /** The 32 voxels from any x onwards. */
  word(x: number, y: number, z: number): number {
    const shift = x & 31;
    const low = this.row(x, y, z);
    return shift === 0 ? low : (low >>> shift) | (this.row(x + 32, y, z) << (32 - shift));
  }

  isSet(x: number, y: number, z: number): boolean {
    return ((this.row(x, y, z) >>> (x & 31)) & 1) === 1;
  }

  holds(x: number, y: number, z: number): boolean {
    const { dims } = this;
    return x >= 0 && y >= 0 && z >= 0 && x < dims[0] && y < dims[1] && z < dims[2];
  }

  setIfWithin(x: number, y: number, z: number): void {
    if (this.holds(x, y, z)) this.setInRow(x, y, z, 1 << (x & 31));
  }

  /** What the bricks that meet a box of voxels hold. `max` is its last voxel. */
  fillOf(min: Vec3, max: Vec3): Fill {
    const { dims } = this;
    let hasEmpty = min.some((value, axis) => value < 0 || max[axis] >= dims[axis]);
    let hasFull = false;
    for (let z = Math.max(0, min[2]) & ~31; z <= Math.min(max[2], dims[2] - 1); z += BRICK_SIDE) {
      for (let x = Math.max(0, min[0]) & ~31; x <= Math.min(max[0], dims[0] - 1); x += BRICK_SIDE) {
        for (let y = Math.max(0, min[1]) & ~31; y <= Math.min(max[1], dims[1] - 1); y += BRICK_SIDE) {
          const words = this.bricks[this.brickOf(x, y, z)];
          if (words === undefined) hasEmpty = true;
          else if (words === FULL_BRICK_WORDS) hasFull = true;
          else return 'mixed';
        }
      }
    }
    return hasFull ? (hasEmpty ? 'mixed' : 'full') : 'empty';
  }

  /** Sets the bits of `word` in the stored row that holds voxel x, y, z. They must lie within the grid. */
  setInRow(x: number, y: number, z: number, word: number): void {
    const brick = this.brickOf(x, y, z);
    if (word === 0 || this.bricks[brick] === FULL_BRICK_WORDS) return;
    this.bricks[brick] ??= new Uint32Array(BRICK_WORDS);
    this.bricks[brick][(y & 31) + ((z & 31) << 5)] |= word;
  }

  clearInRow(x: number, y: number, z: number, word: number): void {
    const brick = this.brickOf(x, y, z);
    let words = this.bricks[brick];
    if (words === undefined) return;
    if (words === FULL_BRICK_WORDS) words = this.bricks[brick] = words.slice();
    words[(y & 31) + ((z & 31) << 5)] &= ~word;
  }

  /** Clears the voxels of a row within the grid whose centres lie from `from` to `to`, in grid coordinates. */
  clearBetween(from: number, to: number, y: number, z: number): void {
    const first = Math.max(0, Math.ceil(from - 0.5));
    const last = Math.min(this.dims[0] - 1, Math.floor(to - 0.5));
    if (!(first <= last)) return;
    for (let x = first & ~31; x <= last; x += BRICK_SIDE) this.clearInRow(x, y, z, spanMask(first - x, last - x));
  }

  /** Frees the bricks of a slab that have become all set or all unset. */
  tidy(slab: number): void {
    for (let brick = slab * this.perSlab; brick < (slab + 1) * this.perSlab; brick++) {
      const words = this.bricks[brick];
      if (words !== undefined && words !== FULL_BRICK_WORDS) this.bricks[brick] = tidiedBrick(words);
    }
  }
}

/** The brick itself, or what stands for one that is all set or all unset. */
export function tidiedBrick(words: Uint32Array): Uint32Array | undefined {
  const first = words[0] | 0;
  if (first !== 0 && first !== -1) return words;
  for (let row = 1; row < BRICK_WORDS; row++) if ((words[row] | 0) !== first) return words;
  return first === 0 ? undefined : FULL_BRICK_WORDS;
}

/** The first and last of the layers from `first` up to `end` whose centres lie from `from` to `to`. */
export function layersBetween(from: number, to: number, first: number, end: number): [number, number] {
  return [Math.max(first, Math.ceil(from - 0.5)), Math.min(end - 1, Math.floor(to - 0.5))];
}
