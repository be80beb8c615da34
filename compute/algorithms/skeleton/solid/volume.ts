import type { Job } from '../../../core/job.ts';
import { type Vec3, vectorAt } from '../../../geometry/vector.ts';
import { heapArray } from '../../../parallel/simd.ts';
import { type MaskArrays, type MaskGrid, startLoops, type VoxelLoops } from '../voxel-loops.ts';

/** Voxels are listed in cubic blocks of this side, each of which is one workgroup's share of the field. */
export const BLOCK_SIDE = 4;
/** A block is its first slot, its count of voxels and the cell of its deepest. */
export const BLOCK_WORDS = 3;
const ANSWER_FLOATS = 64;

/** A `SolidVoxels` as other threads get it. Its `mask` is the clearance: the depth rounded down. */
export interface VolumeArrays extends MaskArrays {
  /** By cell: the square of the depth, which is the distance to the nearest centre of a voxel outside. */
  squares: Uint16Array;
  /** By slot. */
  cells: Int32Array;
  /** By cell: one more than its slot, or zero outside. */
  slots: Int32Array;
  blocks: Uint32Array;
  /** The count of voxels with an open face. */
  boundary: number;
}

/**
 * A solid of cubic voxels with an empty margin. A voxel's centre has whole coordinates, and lengths are in voxels.
 * A cell is a place in the grid; a slot is a place in the list of solid voxels.
 */
export class SolidVoxels {
  readonly dims: Vec3;
  readonly cells: Int32Array;
  private readonly answers: Float32Array;
  private scratch: Float32Array = new Float32Array(0);
  private marks = 0;

  private constructor(
    readonly shared: VolumeArrays,
    readonly loops: VoxelLoops,
  ) {
    ({ dims: this.dims, cells: this.cells } = shared);
    this.answers = heapArray(shared.heap, Float32Array, ANSWER_FLOATS);
    const { squares, slots, cells } = shared;
    loops.setVolume(squares.byteOffset, slots.byteOffset, cells.byteOffset, this.answers.byteOffset);
  }

  static async on(shared: VolumeArrays): Promise<SolidVoxels> {
    return new SolidVoxels(shared, await startLoops(shared));
  }

  /** Takes over a mask of zeros and ones. */
  static async measure(
    job: Job,
    { loops, heap, mask, dims, offsets }: MaskGrid,
    { voxels, boundary }: { voxels: number; boundary: number },
  ): Promise<SolidVoxels> {
    const squares = heapArray(heap, Uint16Array, mask.length);
    const [slots, cells] = [mask.length, voxels].map((length) => heapArray(heap, Int32Array, length));
    const blocks = heapArray(heap, Uint32Array, (BLOCK_WORDS * mask.length) / BLOCK_SIDE ** 3);
    const volume = new SolidVoxels({ heap, mask, dims, offsets, squares, slots, cells, blocks, boundary }, loops);
    const plane = heapArray(heap, Uint16Array, dims[0] * dims[1]).byteOffset;
    for (let z = 1; z < dims[2] - 1; z++) loops.measureAlongZ(z, -1);
    for (let z = dims[2] - 2; z > 0; z--) loops.measureAlongZ(z, 1);
    let blockCount = 0;
    for (let z = 0; z < dims[2]; z += BLOCK_SIDE) {
      for (let layer = z; layer < z + BLOCK_SIDE; layer++) loops.measureInPlane(layer, plane);
      blockCount = loops.listBlocks(z, blocks.byteOffset, blockCount);
      await job.advance('Measuring depth', z / dims[2]);
    }
    volume.shared.blocks = blocks.subarray(0, BLOCK_WORDS * blockCount);
    return volume;
  }

  get count(): number {
    return this.cells.length;
  }

  get deepest(): number {
    const { blocks, squares } = this.shared;
    let most = 0;
    for (let eye = BLOCK_WORDS - 1; eye < blocks.length; eye += BLOCK_WORDS)
      most = Math.max(most, squares[blocks[eye]]);
    return Math.sqrt(most);
  }

  /** The vector that one of the loops last answered with. */
  get answer(): Vec3 {
    return vectorAt(this.answers, 0);
  }

  /** At least so many floats in the heap, which the next call may give out again. */
  room(floats: number): Float32Array {
    if (this.scratch.length < floats) this.scratch = heapArray(this.shared.heap, Float32Array, 2 * floats);
    return this.scratch;
  }

  pointOf(slot: number): Vec3 {
    const cell = this.cells[slot];
    const line = Math.floor(cell / this.dims[0]);
    return [cell - line * this.dims[0], line % this.dims[1], Math.floor(line / this.dims[1])];
  }

  /** -1 outside. */
  slotOf(cell: number): number {
    return this.shared.slots[cell] - 1;
  }

  depthOf(slot: number): number {
    return Math.sqrt(this.shared.squares[this.cells[slot]]);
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
    return Math.sqrt(this.shared.squares[this.cellAt(point)]);
  }

  sees(from: Vec3, to: Vec3): boolean {
    return this.loops.sees(...from, ...to) !== 0;
  }

  /** The exact distance from any point inside to the nearest centre of a voxel outside. */
  radiusAt(point: Vec3): number {
    return this.loops.radiusAt(...point);
  }

  /** Of the section across a unit tangent. It is exact only where it is less than `reach`. */
  halfWidthAt(slot: number, tangent: Vec3, reach: number): number {
    this.marks ||= heapArray(this.shared.heap, Uint8Array, this.shared.mask.length).byteOffset;
    const list = this.room(6 * Math.ceil(reach * (2 * this.depthOf(slot) + 1)) + 64);
    return this.loops.halfWidthAt(
      this.cells[slot],
      tangent[0],
      tangent[1],
      tangent[2],
      reach,
      this.marks,
      list.byteOffset,
    );
  }
}
