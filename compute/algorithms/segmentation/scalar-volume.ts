import { BudgetError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { asNumbers, MEGABYTE, type NumberArray } from '../../core/scalars.ts';
import { piecesOf } from '../../core/store.ts';
import { byteSize } from '../../core/wording.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import { frameOf, type GridFrame } from '../../geometry/grid-frame.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import { sharedArray, toShared } from '../../parallel/shared-arrays.ts';
import { BitGrid, type SharedBricks } from '../morphology/bit-grid.ts';
import { NO_RANK, Ranks } from '../morphology/ranks.ts';

/** A `ScalarVolume` as the threads of a loop get it. */
export interface SharedVolume {
  frame: GridFrame;
  bricks: SharedBricks;
  /** As the layer stores them: one for each set voxel, brick by brick. */
  stored: NumberArray;
  scale: number;
  offset: number;
  /** What a voxel that is not set counts as. */
  empty: number;
}

/** A scan's values in memory, to read anywhere. */
export class ScalarVolume {
  readonly frame: GridFrame;
  readonly bits: BitGrid;
  readonly ranks: Ranks;

  constructor(readonly shared: SharedVolume) {
    this.frame = shared.frame;
    this.bits = BitGrid.ofShared(shared.bricks);
    this.ranks = new Ranks(this.bits);
  }

  static async load(job: Job, grid: VoxelData, { values, type, scaling }: Attribute): Promise<ScalarVolume> {
    if (values.bytes > job.memoryBudget)
      throw new BudgetError(
        `the scan takes ${byteSize(values.bytes)} and the budget is ${byteSize(job.memoryBudget)}; crop it, or use a budget of ${Math.ceil(values.bytes / MEGABYTE)} MB`,
      );
    const bytes = sharedArray(Uint8Array, values.bytes);
    for (const [at, piece] of piecesOf(bytes)) {
      await job.advance('Reading the scan', at / values.bytes);
      await job.store.read(values.blob, at, piece);
    }
    return new ScalarVolume({
      frame: frameOf(grid),
      bricks: (await BitGrid.load(job, grid)).toShared(),
      stored: toShared(asNumbers(type, bytes)),
      scale: scaling?.scale[0] ?? 1,
      offset: scaling?.offset[0] ?? 0,
      empty: grid.isEmptyZero ? 0 : Number.NaN,
    });
  }

  /** NaN outside the grid, and where a scan was cut away. */
  at(x: number, y: number, z: number): number {
    const { stored, scale, offset, empty } = this.shared;
    const rank = this.ranks.of(x, y, z);
    if (rank !== NO_RANK) return stored[rank] * scale + offset;
    return this.bits.holds(x, y, z) ? empty : Number.NaN;
  }
}

/** Trilinear, at a point in grid coordinates. Voxels with no value are left out; NaN where they have most of the weight. */
export function interpolated(volume: Pick<ScalarVolume, 'at'>, x: number, y: number, z: number): number {
  const lowX = Math.floor(x - 0.5);
  const lowY = Math.floor(y - 0.5);
  const lowZ = Math.floor(z - 0.5);
  const u = x - 0.5 - lowX;
  const v = y - 0.5 - lowY;
  const w = z - 0.5 - lowZ;
  let sum = 0;
  let total = 0;
  for (let corner = 0; corner < 8; corner++) {
    const value = volume.at(lowX + (corner & 1), lowY + ((corner >> 1) & 1), lowZ + (corner >> 2));
    if (Number.isNaN(value)) continue;
    const weight = (corner & 1 ? u : 1 - u) * (corner & 2 ? v : 1 - v) * (corner & 4 ? w : 1 - w);
    sum += weight * value;
    total += weight;
  }
  return total >= 0.5 ? sum / total : Number.NaN;
}
