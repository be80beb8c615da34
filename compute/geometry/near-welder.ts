import { mix32 } from '../core/random.ts';

/** Points closer than this fraction of a mesh's diagonal differ only by rounding. */
export const ROUNDING_TOLERANCE = 1e-6;

/**
 * Joins each point to the nearest earlier one that has stayed, if that is within `tolerance`. So joins never
 * chain, and the points that stay are too far apart to crowd a cell of the search grid.
 */
export class NearWelder {
  private readonly cellSize: number;
  private readonly firstInBucket: Int32Array;
  private readonly nextInBucket: Int32Array;

  constructor(
    private readonly positions: Float32Array,
    private readonly tolerance: number,
    diagonal: number,
    expectedPoints: number,
  ) {
    // The lower limit keeps the cells' numbers within 32 bits.
    this.cellSize = Math.max(4 * tolerance, diagonal / 2 ** 24) || 1;
    this.firstInBucket = new Int32Array(2 ** Math.ceil(Math.log2(2 * expectedPoints + 2))).fill(-1);
    this.nextInBucket = new Int32Array(positions.length / 3);
  }

  /** The point that `point` joins, or itself if it stays. */
  join(point: number): number {
    const { positions, tolerance, firstInBucket, nextInBucket } = this;
    const [x, y, z] = [positions[3 * point], positions[3 * point + 1], positions[3 * point + 2]];
    let nearest = point;
    let least = tolerance ** 2;
    for (let i = this.cellOf(x - tolerance); i <= this.cellOf(x + tolerance); i++) {
      for (let j = this.cellOf(y - tolerance); j <= this.cellOf(y + tolerance); j++) {
        for (let k = this.cellOf(z - tolerance); k <= this.cellOf(z + tolerance); k++) {
          for (let other = firstInBucket[this.bucketOf(i, j, k)]; other >= 0; other = nextInBucket[other]) {
            const at = 3 * other;
            const squared = (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2;
            if (squared > least) continue;
            least = squared;
            nearest = other;
          }
        }
      }
    }
    if (nearest !== point) return nearest;
    const bucket = this.bucketOf(this.cellOf(x), this.cellOf(y), this.cellOf(z));
    nextInBucket[point] = firstInBucket[bucket];
    firstInBucket[bucket] = point;
    return point;
  }

  private cellOf(coordinate: number): number {
    return Math.floor(coordinate / this.cellSize);
  }

  private bucketOf(x: number, y: number, z: number): number {
    return mix32(x + mix32(y + mix32(z))) & (this.firstInBucket.length - 1);
  }
}
