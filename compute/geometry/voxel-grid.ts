import { countBits, lowestBit } from '../core/bits.ts';
import { type BlobRef, getBlob, putBlob, type Store, type StoreReader } from '../core/store.ts';
import { type Bounds, emptyBounds } from './bounds.ts';
import type { Facts } from './facts.ts';
import { type Vec3, vec3 } from './vector.ts';

/** Up to here, float32 places a point to 1/4096 of a voxel. */
export const MAX_GRID_SIDE = 4096;

/** A brick is 32 voxels a side. Word `y + 32 z` is a row, and its bit `x` a voxel. */
export const BRICK_SIDE = 32;
export const BRICK_WORDS = BRICK_SIDE * BRICK_SIDE;

/** Entries of a slab's table. Any other entry `e` is the slab's stored brick `e - FIRST_STORED_BRICK`. */
export const EMPTY_BRICK = 0;
export const FULL_BRICK = 1;
export const FIRST_STORED_BRICK = 2;

export interface GridFrame {
  dims: Vec3;
  /** The low corner of voxel 0, 0, 0. */
  origin: Vec3;
  voxelSize: Vec3;
}

export interface VoxelData extends GridFrame {
  kind: 'voxels';
  voxelCount: number;
  /** Of the set voxels; null if there is none. */
  bounds: Bounds | null;
  /**
   * One for each layer of bricks along z. It holds a uint32 table with an entry for each brick,
   * at `brickY + brickX * bricksAlongY`, and then the bricks that are neither empty nor full, in that order.
   */
  slabs: BlobRef[];
}

export function voxelFacts({ voxelCount, dims, origin, voxelSize }: VoxelData): Facts {
  const isCubic = voxelSize.every((size) => size === voxelSize[0]);
  return { voxels: voxelCount, dims, origin, voxelSize: isCubic ? voxelSize[0] : voxelSize };
}

export function brickCounts(dims: Vec3): Vec3 {
  return vec3((axis) => Math.ceil(dims[axis] / BRICK_SIDE));
}

export function bricksPerSlab(dims: Vec3): number {
  const [alongX, alongY] = brickCounts(dims);
  return alongX * alongY;
}

const FULL_BRICK_WORDS = new Uint32Array(BRICK_WORDS).fill(0xffffffff);

/** The words of one brick of a slab, or undefined if it is empty. They must not be changed. */
export type BrickLookup = (brick: number) => Uint32Array | undefined;

export function lookUpBrick(
  entry: number,
  stored: Uint32Array,
  firstEntry = FIRST_STORED_BRICK,
): Uint32Array | undefined {
  if (entry === EMPTY_BRICK) return undefined;
  if (entry === FULL_BRICK) return FULL_BRICK_WORDS;
  const at = (entry - firstEntry) * BRICK_WORDS;
  return stored.subarray(at, at + BRICK_WORDS);
}

export async function loadSlab(store: StoreReader, grid: VoxelData, slab: number): Promise<BrickLookup> {
  const words = await getBlob(store, grid.slabs[slab], Uint32Array);
  const stored = words.subarray(bricksPerSlab(grid.dims));
  return (brick) => lookUpBrick(words[brick], stored);
}

/** Stores a grid slab by slab, from low z to high, and counts its voxels on the way. */
export class GridWriter {
  private readonly slabs: BlobRef[] = [];
  private readonly occupied = emptyBounds();
  private voxelCount = 0;

  constructor(
    private readonly store: Store,
    private readonly frame: GridFrame,
  ) {}

  async addSlab(brickAt: BrickLookup): Promise<void> {
    const alongY = brickCounts(this.frame.dims)[1];
    const table = new Uint32Array(bricksPerSlab(this.frame.dims));
    const stored: Uint32Array[] = [];
    for (let brick = 0; brick < table.length; brick++) {
      const words = brickAt(brick);
      const count = words ? this.measure(words, [Math.floor(brick / alongY), brick % alongY, this.slabs.length]) : 0;
      if (count === BRICK_SIDE ** 3) table[brick] = FULL_BRICK;
      else if (words && count > 0) table[brick] = FIRST_STORED_BRICK + stored.push(words) - 1;
    }
    const slab = new Uint32Array(table.length + stored.length * BRICK_WORDS);
    slab.set(table);
    for (const [index, words] of stored.entries()) slab.set(words, table.length + index * BRICK_WORDS);
    this.slabs.push(await putBlob(this.store, slab));
  }

  finish(): VoxelData {
    const { dims, origin, voxelSize } = this.frame;
    const place = (corner: Vec3): Vec3 => vec3((axis) => origin[axis] + corner[axis] * voxelSize[axis]);
    const bounds = this.voxelCount > 0 ? { min: place(this.occupied.min), max: place(this.occupied.max) } : null;
    return { kind: 'voxels', dims, origin, voxelSize, voxelCount: this.voxelCount, bounds, slabs: this.slabs };
  }

  private measure(words: Uint32Array, brick: Vec3): number {
    let [count, usedX, usedY, usedZ] = [0, 0, 0, 0];
    for (let row = 0; row < BRICK_WORDS; row++) {
      const word = words[row] | 0;
      if (word === 0) continue;
      count += countBits(word);
      usedX |= word;
      usedY |= 1 << (row & 31);
      usedZ |= 1 << (row >> 5);
    }
    if (count === 0) return 0;
    const { min, max } = this.occupied;
    for (const [axis, used] of [usedX, usedY, usedZ].entries()) {
      min[axis] = Math.min(min[axis], brick[axis] * BRICK_SIDE + lowestBit(used));
      max[axis] = Math.max(max[axis], brick[axis] * BRICK_SIDE + 32 - Math.clz32(used));
    }
    this.voxelCount += count;
    return count;
  }
}
