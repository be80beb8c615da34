import type { Job } from '../../core/job.ts';
import { asNumbers, type NumberArray, SCALAR_BYTES } from '../../core/scalars.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import { BRICK_SIDE, type VoxelData } from '../../geometry/voxel-grid.ts';
import { slabCounts } from '../../geometry/voxel-slab.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { Ranks } from '../morphology/ranks.ts';

export const BRICK_VOXELS = BRICK_SIDE ** 3;

export interface ScanSlabs {
  grid: VoxelData;
  attribute: Attribute;
  firstSlab: number;
  endSlab: number;
}

/** Some slabs of a scan, whose values stay in the store, and are read a few bricks at a time. */
export class StoredScan {
  readonly ranks: Ranks;
  readonly scale: number;
  readonly offset: number;

  private constructor(
    private readonly job: Job,
    readonly grid: VoxelData,
    private readonly attribute: Attribute,
    readonly bits: BitGrid,
    /** Of the attribute's values, those that belong to these slabs. */
    private readonly span: { first: number; count: number },
  ) {
    this.ranks = new Ranks(bits);
    this.scale = attribute.scaling?.scale[0] ?? 1;
    this.offset = attribute.scaling?.offset[0] ?? 0;
  }

  static async open(job: Job, { grid, attribute, firstSlab, endSlab }: ScanSlabs): Promise<StoredScan> {
    const counts = await slabCounts(job.store, grid);
    const sumOf = (from: number, to: number): number => counts.slice(from, to).reduce((sum, count) => sum + count, 0);
    const span = { first: sumOf(0, firstSlab), count: sumOf(firstSlab, endSlab) };
    return new StoredScan(job, grid, attribute, await BitGrid.load(job, grid, firstSlab, endSlab), span);
  }

  roomFor(bricks: number): NumberArray {
    const { type } = this.attribute;
    return asNumbers(type, new Uint8Array(bricks * BRICK_VOXELS * SCALAR_BYTES[type]));
  }

  /** Reads the values of the bricks from `first` up to `end`. */
  read(first: number, end: number, into: NumberArray): Promise<void> {
    const start = this.ranks.firstIn(first);
    const count = (end < this.bits.bricks.length ? this.ranks.firstIn(end) : this.span.count) - start;
    const offset = (this.span.first + start) * into.BYTES_PER_ELEMENT;
    return this.job.store.read(this.attribute.values.blob, offset, into.subarray(0, count));
  }
}
