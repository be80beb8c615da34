import { type Bounds, diagonalOf } from '../../geometry/bounds.ts';

/** Cells' numbers stay well inside 32 bits, however small the spacing is. */
const MAX_CELLS_ACROSS = 2 ** 28;
/** With cells this many spacings wide, a point looks into few of them, and each holds few points. */
const CELL_SPACINGS = 3;
const NONE = -1;

/** Points in and round a box, in a hashed grid that says whether a place is within a spacing of any of them. */
export class SpacedSet {
  private readonly heads: Int32Array;
  private readonly next: Int32Array;
  private readonly points: Float64Array;
  private readonly cellsPerUnit: number;
  private readonly corner: Float64Array;
  private count = 0;
  /** Points arrive in Morton order, so the one that crowded the last usually crowds the next. */
  private lastFound = NONE;

  constructor(
    bounds: Bounds,
    private readonly spacing: number,
    capacity: number,
  ) {
    this.heads = new Int32Array(2 ** Math.ceil(Math.log2(capacity + 1))).fill(NONE);
    this.next = new Int32Array(capacity);
    this.points = new Float64Array(3 * capacity);
    this.cellsPerUnit = 1 / Math.max(CELL_SPACINGS * spacing, diagonalOf(bounds) / MAX_CELLS_ACROSS);
    this.corner = Float64Array.from(bounds.min);
  }

  add(x: number, y: number, z: number): void {
    const slot = this.slotOf(this.cellOf(x, 0, 0), this.cellOf(y, 1, 0), this.cellOf(z, 2, 0));
    const index = this.count++;
    this.points[3 * index] = x;
    this.points[3 * index + 1] = y;
    this.points[3 * index + 2] = z;
    this.next[index] = this.heads[slot];
    this.heads[slot] = index;
    this.lastFound = index;
  }

  /** Whether some point is nearer to this place than the spacing. */
  crowds(x: number, y: number, z: number): boolean {
    if (this.lastFound !== NONE && this.isNear(this.lastFound, x, y, z)) return true;
    const { spacing, heads, next } = this;
    const [lastI, lastJ, lastK] = [this.cellOf(x, 0, spacing), this.cellOf(y, 1, spacing), this.cellOf(z, 2, spacing)];
    const [firstJ, firstK] = [this.cellOf(y, 1, -spacing), this.cellOf(z, 2, -spacing)];
    for (let i = this.cellOf(x, 0, -spacing); i <= lastI; i++) {
      for (let j = firstJ; j <= lastJ; j++) {
        for (let k = firstK; k <= lastK; k++) {
          for (let index = heads[this.slotOf(i, j, k)]; index !== NONE; index = next[index]) {
            if (!this.isNear(index, x, y, z)) continue;
            this.lastFound = index;
            return true;
          }
        }
      }
    }
    return false;
  }

  private isNear(index: number, x: number, y: number, z: number): boolean {
    const dx = this.points[3 * index] - x;
    const dy = this.points[3 * index + 1] - y;
    const dz = this.points[3 * index + 2] - z;
    // The least float stands in for a spacing whose square underflows, so that repeated points still go.
    return dx * dx + dy * dy + dz * dz < Math.max(this.spacing * this.spacing, Number.MIN_VALUE);
  }

  private cellOf(value: number, axis: number, shift: number): number {
    return Math.floor((value - this.corner[axis] + shift) * this.cellsPerUnit) | 0;
  }

  private slotOf(i: number, j: number, k: number): number {
    return (i + Math.imul(j, 0x9e3779b1) + Math.imul(k, 0x85ebca6b)) & (this.heads.length - 1);
  }
}
