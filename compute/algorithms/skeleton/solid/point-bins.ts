import type { Vec3 } from '../../../geometry/vector.ts';

const BIN_SIDE = 16;
const BINS_PER_AXIS = 1024;

const binOf = (place: number): number => Math.max(0, Math.floor(place / BIN_SIDE));
const keyOf = (x: number, y: number, z: number): number => x + BINS_PER_AXIS * (y + BINS_PER_AXIS * z);

/** Points of a volume, to be found by where they are. */
export class PointBins {
  private readonly bins = new Map<number, Vec3[]>();

  add(point: Vec3): void {
    const key = keyOf(binOf(point[0]), binOf(point[1]), binOf(point[2]));
    const bin = this.bins.get(key);
    if (bin) bin.push(point);
    else this.bins.set(key, [point]);
  }

  within([x, y, z]: Vec3, radius: number): Vec3[] {
    const found: Vec3[] = [];
    for (let k = binOf(z - radius); k <= binOf(z + radius); k++) {
      for (let j = binOf(y - radius); j <= binOf(y + radius); j++) {
        for (let i = binOf(x - radius); i <= binOf(x + radius); i++) {
          for (const point of this.bins.get(keyOf(i, j, k)) ?? [])
            if ((point[0] - x) ** 2 + (point[1] - y) ** 2 + (point[2] - z) ** 2 <= radius * radius) found.push(point);
        }
      }
    }
    return found;
  }
}
