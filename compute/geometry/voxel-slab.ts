// A slab together with the attribute values of its set voxels.
import { countBits, lowestBit } from '../core/bits.ts';
import type { Job } from '../core/job.ts';
import type { StoreReader } from '../core/store.ts';
import { type Attribute, type Column, readColumn } from './attribute.ts';
import { type Bounds, emptyBounds } from './bounds.ts';
import type { Vec3 } from './vector.ts';
import {
  BRICK_SIDE,
  BRICK_WORDS,
  type BrickLookup,
  brickCounts,
  bricksPerSlab,
  FULL_BRICK_WORDS,
  loadSlab,
  type VoxelData,
} from './voxel-grid.ts';

export interface Slab {
  brickAt: BrickLookup;
  count: number;
  /** One for each attribute asked for. `GridWriter.addSlab` takes their bytes back. */
  columns: Column[];
}

export function attributeNamed(grid: VoxelData, name: string): Attribute | undefined {
  return grid.attributes?.find((attribute) => attribute.name === name);
}

export function countInBrick(words: Uint32Array | undefined): number {
  if (!words) return 0;
  if (words === FULL_BRICK_WORDS) return BRICK_SIDE ** 3;
  let count = 0;
  for (let row = 0; row < BRICK_WORDS; row++) count += countBits(words[row] | 0);
  return count;
}

/** For each brick of a slab, how many of the slab's set voxels come before it; and last, the total. */
export function brickStarts(dims: Vec3, brickAt: BrickLookup): Uint32Array {
  const starts = new Uint32Array(bricksPerSlab(dims) + 1);
  for (let brick = 1; brick < starts.length; brick++)
    starts[brick] = starts[brick - 1] + countInBrick(brickAt(brick - 1));
  return starts;
}

/** The set voxels of each slab. */
export async function slabCounts(store: StoreReader, grid: VoxelData): Promise<number[]> {
  if (grid.slabVoxels) return grid.slabVoxels;
  const counts: number[] = [];
  for (let slab = 0; slab < grid.slabs.length; slab++)
    counts.push(brickStarts(grid.dims, await loadSlab(store, grid, slab))[bricksPerSlab(grid.dims)]);
  return counts;
}

export async function readSlab(
  store: StoreReader,
  grid: VoxelData,
  slab: number,
  attributes: readonly Attribute[] = grid.attributes ?? [],
): Promise<Slab> {
  const counts = await slabCounts(store, grid);
  const first = counts.slice(0, slab).reduce((sum, count) => sum + count, 0);
  const columns: Column[] = [];
  for (const attribute of attributes) columns.push(await readColumn(store, attribute, first, counts[slab]));
  return { brickAt: await loadSlab(store, grid, slab), count: counts[slab], columns };
}

/**
 * Visits each row of 32 voxels that has one set, in the order of the attributes. Bit 0 of `word` is the voxel at
 * x, y, z, with z counted within the slab; `first` is the place of the row's first set voxel among the slab's.
 */
export function forEachRow(
  dims: Vec3,
  brickAt: BrickLookup,
  visit: (word: number, x: number, y: number, z: number, first: number) => void,
): void {
  const [alongX, alongY] = brickCounts(dims);
  for (let brick = 0, first = 0; brick < alongX * alongY; brick++) {
    const words = brickAt(brick);
    if (!words) continue;
    const [x, y] = [BRICK_SIDE * Math.floor(brick / alongY), BRICK_SIDE * (brick % alongY)];
    for (let row = 0; row < BRICK_WORDS; row++) {
      const word = words[row] | 0;
      if (word === 0) continue;
      visit(word, x, y + (row & 31), row >> 5, first);
      first += countBits(word);
    }
  }
}

/** The box of the set voxels, in grid coordinates. */
export async function occupiedBox(job: Job, grid: VoxelData): Promise<Bounds> {
  const { min, max } = emptyBounds();
  for (const slab of grid.slabs.keys()) {
    forEachRow(grid.dims, await loadSlab(job.store, grid, slab), (word, x, y, z) => {
      min[0] = Math.min(min[0], x + lowestBit(word));
      max[0] = Math.max(max[0], x + 32 - Math.clz32(word));
      min[1] = Math.min(min[1], y);
      max[1] = Math.max(max[1], y + 1);
      min[2] = Math.min(min[2], BRICK_SIDE * slab + z);
      max[2] = Math.max(max[2], BRICK_SIDE * slab + z + 1);
    });
    await job.advance('Reading the grid', slab / grid.slabs.length);
  }
  return { min, max };
}

/** Finds a set voxel's place among those of its slab. */
export class SlabPlaces {
  readonly count: number;
  private readonly alongY: number;
  private readonly words: Uint32Array[] = [];
  private readonly rowStarts: Uint32Array[] = [];

  constructor(dims: Vec3, brickAt: BrickLookup) {
    this.alongY = brickCounts(dims)[1];
    let count = 0;
    for (let brick = 0; brick < bricksPerSlab(dims); brick++) {
      const words = brickAt(brick);
      if (!words || countInBrick(words) === 0) continue;
      const starts = new Uint32Array(BRICK_WORDS);
      for (let row = 0; row < BRICK_WORDS; row++) {
        starts[row] = count;
        count += countBits(words[row] | 0);
      }
      this.words[brick] = words;
      this.rowStarts[brick] = starts;
    }
    this.count = count;
  }

  /** `z` is counted within the slab. */
  of(x: number, y: number, z: number): number {
    const brick = (x >> 5) * this.alongY + (y >> 5);
    const row = (y & 31) + (z << 5);
    return this.rowStarts[brick][row] + countBits(this.words[brick][row] & ~(-1 << (x & 31)));
  }
}
