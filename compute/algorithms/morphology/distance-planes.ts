import { lowestBit } from '../../core/bits.ts';
import { limitToSides, PlaneTransform } from '../../geometry/distance-transform.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { BRICK_SIDE, FULL_BRICK_WORDS, type GridFrame } from '../../geometry/voxel-grid.ts';
import { type BitGrid, spanMask } from './bit-grid.ts';

/** For each voxel of a plane. */
export const PLANE_BYTES = 20;

/** Distances are worked out in the shortest side of a voxel, which keeps them in float32's range. */
export function distanceUnitOf({ voxelSize }: GridFrame): number {
  return Math.min(...voxelSize);
}

export function spacingOf(frame: GridFrame): Vec3 {
  return vec3((axis) => frame.voxelSize[axis] / distanceUnitOf(frame));
}

export interface PlaneOptions {
  to: 'set' | 'unset';
  /** Distances beyond this many units may come out as Infinity, which is quicker. */
  limit?: number;
  tracksNearest?: boolean;
}

/** The exact distance transform of a sparse grid, one plane after another from low z, in the memory of one plane. */
export class DistancePlanes {
  /** Of the current plane, at `x + width * y`, in units squared. */
  readonly squared: Float32Array;
  /** For each voxel of the plane, the cell whose column holds its nearest target. */
  readonly nearestCell: Int32Array | undefined;
  /** The layer of the closest target at or below the plane, and at or above it, in each column. */
  private readonly below: Float32Array;
  private readonly above: Float32Array;
  private readonly transform: PlaneTransform;
  private readonly spacing: Vec3;
  private readonly flip: number;
  private z = -1;

  constructor(
    private readonly bits: BitGrid,
    frame: GridFrame,
    private readonly options: PlaneOptions,
  ) {
    const area = bits.dims[0] * bits.dims[1];
    this.spacing = spacingOf(frame);
    this.flip = options.to === 'set' ? 0 : -1;
    this.squared = new Float32Array(area);
    this.nearestCell = options.tracksNearest ? new Int32Array(area) : undefined;
    this.below = new Float32Array(area).fill(-Infinity);
    this.above = new Float32Array(area);
    this.transform = new PlaneTransform(bits.dims, this.spacing);
  }

  /** The layer of the target closest to the plane in a cell's column. */
  nearestLayer(cell: number): number {
    return this.z - this.below[cell] <= this.above[cell] - this.z ? this.below[cell] : this.above[cell];
  }

  next(): void {
    const { bits, squared, below, above, flip, nearestCell } = this;
    const z = ++this.z;
    const [width, height] = bits.dims;
    const step = this.spacing[2];
    const limit = this.options.limit ?? Infinity;
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x += BRICK_SIDE) {
        const count = Math.min(BRICK_SIDE, width - x);
        const start = x + width * y;
        const targets = bits.row(x, y, z) ^ flip;
        if (targets === -1 && !nearestCell) {
          for (let cell = start; cell < start + count; cell++) squared[cell] = 0;
          continue;
        }
        const earlier = bits.row(x, y, z - 1) ^ flip;
        for (let left = earlier & ~targets; left !== 0; left &= left - 1) below[start + lowestBit(left)] = z - 1;
        this.findAbove(x, y, (z === 0 ? -1 : earlier) & ~targets & spanMask(0, count - 1));
        for (let bit = 0, cell = start; bit < count; bit++, cell++) {
          if ((targets >>> bit) & 1) below[cell] = above[cell] = z;
          const down = z - below[cell];
          const up = above[cell] - z;
          const gap = step * Math.min(down, up);
          squared[cell] = gap > limit ? Infinity : gap * gap;
          if (nearestCell) nearestCell[cell] = cell;
        }
      }
    }
    this.transform.apply(squared, nearestCell);
    if (flip) limitToSides(squared, bits.dims, this.spacing);
  }

  /** Looks up the columns of `wanted`, which have just left a target, for their next. */
  private findAbove(x: number, y: number, wanted: number): void {
    const { bits, above, flip } = this;
    const start = x + bits.dims[0] * y;
    const passable = flip ? FULL_BRICK_WORDS : undefined;
    let pending = wanted;
    for (let z = this.z + 1; pending !== 0 && z < bits.dims[2]; z++) {
      if (bits.bricks[bits.brickOf(x, y, z)] === passable) z |= 31;
      else {
        const found = pending & (bits.row(x, y, z) ^ flip);
        for (let rest = found; rest !== 0; rest &= rest - 1) above[start + lowestBit(rest)] = z;
        pending &= ~found;
      }
    }
    for (; pending !== 0; pending &= pending - 1) above[start + lowestBit(pending)] = flip ? bits.dims[2] : Infinity;
  }
}

/** Sets, in layer `z` of `bits`, the voxels whose squared distance is on the wanted side of `reach` squared. */
export function setByDistance(
  bits: BitGrid,
  z: number,
  squared: Float32Array,
  reach: number,
  side: 'within' | 'beyond',
): void {
  const [width, height] = bits.dims;
  const threshold = reach * reach;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += BRICK_SIDE) {
      const count = Math.min(BRICK_SIDE, width - x);
      let within = 0;
      for (let bit = 0, cell = x + width * y; bit < count; bit++, cell++)
        if (squared[cell] <= threshold) within |= 1 << bit;
      bits.setInRow(x, y, z, side === 'within' ? within : ~within & spanMask(0, count - 1));
    }
  }
  if (z % BRICK_SIDE === BRICK_SIDE - 1) bits.tidy(z >> 5);
}
