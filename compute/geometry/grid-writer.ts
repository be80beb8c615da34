import { lowestBit } from '../core/bits.ts';
import { type BlobRef, putBlob, type Store } from '../core/store.ts';
import { roomsIn, startSimdAlone } from '../parallel/simd.ts';
import type { ColumnFormat } from './attribute.ts';
import { AttributeWriter } from './attribute-writer.ts';
import { emptyBounds } from './bounds.ts';
import simd from './bricks.as.ts?simd&alone';
import { frameOf, type GridFrame, worldBounds } from './grid-frame.ts';
import type { Vec3 } from './vector.ts';
import {
  BRICK_SIDE,
  BRICK_WORDS,
  type BrickLookup,
  brickCounts,
  bricksPerSlab,
  EMPTY_BRICK,
  FIRST_STORED_BRICK,
  FULL_BRICK,
  FULL_BRICK_WORDS,
  type VoxelData,
} from './voxel-grid.ts';

/** The functions of bricks.as.ts, and the words that it answers in. */
type BrickLoops = Record<'measureBrick' | 'isEmptyBrick', (...addresses: number[]) => number>;
const USED_WORDS = 4;

/** Stores a grid slab by slab, from low z to high, and counts its voxels on the way. */
export class GridWriter {
  private readonly slabs: BlobRef[] = [];
  private readonly occupied = emptyBounds();
  private readonly slabVoxels: number[] = [];
  private readonly attributes: AttributeWriter[];
  private voxelCount = 0;
  private loops: (BrickLoops & { memory: WebAssembly.Memory }) | undefined;
  private room: Uint32Array = new Uint32Array(0);

  constructor(
    private readonly store: Store,
    readonly frame: GridFrame,
    formats: readonly ColumnFormat[] = [],
  ) {
    this.attributes = formats.map((format) => new AttributeWriter(store, format));
  }

  /** `runs` has, for each of the formats, the values of the slab's set voxels. No bit may lie outside the grid. */
  async addSlab(brickAt: BrickLookup, runs: readonly ArrayBufferView[] = []): Promise<void> {
    const countBefore = this.voxelCount;
    const alongY = brickCounts(this.frame.dims)[1];
    const bricks = bricksPerSlab(this.frame.dims);
    if (!this.loops) {
      this.loops = await startSimdAlone<BrickLoops>(simd);
      const words = USED_WORDS + bricks * (1 + BRICK_WORDS);
      const [address] = roomsIn(this.loops.memory, [4 * words]);
      this.room = new Uint32Array(this.loops.memory.buffer, address, words);
    }
    const { loops, room } = this;
    const slab = room.subarray(USED_WORDS);
    let end = bricks;
    for (let brick = 0; brick < bricks; brick++) {
      const words = brickAt(brick);
      let count = 0;
      if (words === FULL_BRICK_WORDS) {
        count = BRICK_SIDE ** 3;
        room.fill(0xffffffff, 0, USED_WORDS);
      } else if (words) {
        slab.set(words, end);
        if (!loops.isEmptyBrick(slab.byteOffset + 4 * end))
          count = loops.measureBrick(slab.byteOffset + 4 * end, room.byteOffset);
      }
      slab[brick] =
        count === 0
          ? EMPTY_BRICK
          : count === BRICK_SIDE ** 3
            ? FULL_BRICK
            : FIRST_STORED_BRICK + (end - bricks) / BRICK_WORDS;
      if (slab[brick] >= FIRST_STORED_BRICK) end += BRICK_WORDS;
      if (count > 0) this.occupy([Math.floor(brick / alongY), brick % alongY, this.slabs.length]);
      this.voxelCount += count;
    }
    this.slabs.push(await putBlob(this.store, slab.subarray(0, end)));
    this.slabVoxels.push(this.voxelCount - countBefore);
    for (const [index, attribute] of this.attributes.entries()) await attribute.append(runs[index]);
  }

  finish(): VoxelData {
    const { voxelCount, slabs, slabVoxels } = this;
    const bounds = voxelCount > 0 ? worldBounds(this.frame, this.occupied) : null;
    const grid: VoxelData = { kind: 'voxels', ...frameOf(this.frame), voxelCount, bounds, slabs, slabVoxels };
    if (this.attributes.length > 0) grid.attributes = this.attributes.map((attribute) => attribute.finish(voxelCount));
    return grid;
  }

  /** Widens the bounds by what was last measured. */
  private occupy(brick: Vec3): void {
    const { min, max } = this.occupied;
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], brick[axis] * BRICK_SIDE + lowestBit(this.room[axis]));
      max[axis] = Math.max(max[axis], brick[axis] * BRICK_SIDE + 32 - Math.clz32(this.room[axis]));
    }
  }
}
