// Tells a scan from a label map where both are whole numbers and the header does not say.
import { median } from '../../core/quantile.ts';
import { mix32 } from '../../core/random.ts';
import type { Vec3 } from '../../geometry/vector.ts';

const SAMPLED_VOXELS = 2 ** 20;
/** Up to this many values are labels however they lie. */
const SURELY_LABELS = 8;
/** Up to this many are labels unless they look like noise. */
const FEW_VALUES = 32;

/** Where one value occurs in the sample, and what lies beside it. Zero is the background, and is no neighbour. */
interface Occurrence {
  count: number;
  likeNeighbours: number;
  unlikeNeighbours: number;
  min: Vec3;
  max: Vec3;
}

/** Rows from all over a volume, each with the next one along the two other axes. */
export class RowSample {
  private readonly rows = new Map<number, Uint16Array>();
  private readonly fraction: number;

  constructor(private readonly sizes: Vec3) {
    this.fraction = Math.min(1, SAMPLED_VOXELS / (sizes[0] * sizes[1] * sizes[2]));
  }

  /** `index` counts rows from the volume's first. */
  offer(index: number, stored: Float64Array, scale: number, offset: number): void {
    if (!this.isChosen(index) && !this.isChosen(index - 1) && !this.isChosen(index - this.sizes[1])) return;
    const row = new Uint16Array(stored.length);
    for (let at = 0; at < row.length; at++) row[at] = stored[at] * scale + offset + 0.5;
    this.rows.set(index, row);
  }

  /**
   * A label fills a compact region, and its number says little of its neighbours'. A grey value is scattered by noise,
   * or forms thin shells between the values just above and below it. Each value counts once, however common it is,
   * so a flat background hides nothing. `present` has the values above zero, in order.
   */
  looksGrey(present: number[]): boolean {
    if (present.length <= SURELY_LABELS) return false;
    const { occurrences, meanStep } = this.measure();
    const typical = (measure: (one: Occurrence) => number): number => median(occurrences.map(measure));
    if (!(typical((one) => one.unlikeNeighbours) > 0)) return false;
    const cohesion = typical(
      (one) => (one.likeNeighbours || 0.01) / (one.likeNeighbours + one.unlikeNeighbours || 0.01),
    );
    const step = meanStep / median(present.slice(1).map((value, at) => value - present[at]));
    // Values that are numbered at random differ from their neighbours by a third of their count.
    const isGraded = step < 0.7 * (present.length / 3);
    const isNoisy = cohesion < 0.4;
    if (present.length <= FEW_VALUES) return isNoisy && isGraded;

    const whole = boxVolume(occurrences);
    const isEverywhere = typical((one) => boxVolume([one]) / whole) > 0.15;
    // Two thirds of the neighbours are alike in a sheet that is one voxel thick.
    const isThin = cohesion < 0.7 || typical((one) => one.count / this.fraction / boxVolume([one])) < 0.15;
    return isNoisy || (isEverywhere && isGraded) || (isThin && step < 2.5);
  }

  /** A hash chooses, since evenly spaced rows could all miss the borders between evenly spaced labels. */
  private isChosen(index: number): boolean {
    return (mix32(index) >>> 0) / 2 ** 32 < this.fraction;
  }

  private measure(): { occurrences: Occurrence[]; meanStep: number } {
    const byValue: Occurrence[] = [];
    let [steps, stepSum] = [0, 0];
    const occurrenceOf = (value: number, x: number, y: number, z: number): Occurrence => {
      byValue[value] ??= { count: 0, likeNeighbours: 0, unlikeNeighbours: 0, min: [x, y, z], max: [x, y, z] };
      return byValue[value];
    };
    const height = this.sizes[1];
    for (const [index, row] of this.rows) {
      if (!this.isChosen(index)) continue;
      const [y, z] = [index % height, Math.floor(index / height)];
      const neighbours = [row.subarray(1), y + 1 < height && this.rows.get(index + 1), this.rows.get(index + height)];
      const beside = neighbours.filter((other) => other instanceof Uint16Array);
      for (let x = 0; x < row.length; x++) {
        const value = row[x];
        if (value === 0) continue;
        const own = occurrenceOf(value, x, y, z);
        own.count++;
        own.min[0] = Math.min(own.min[0], x);
        own.max[0] = Math.max(own.max[0], x);
        own.min[1] = Math.min(own.min[1], y);
        own.max[1] = Math.max(own.max[1], y);
        own.max[2] = z;
        for (const other of beside) {
          const next = x < other.length ? other[x] : 0;
          if (next === value) own.likeNeighbours += 2;
          else if (next !== 0) {
            own.unlikeNeighbours++;
            occurrenceOf(next, x, y, z).unlikeNeighbours++;
            stepSum += Math.abs(next - value);
            steps++;
          }
        }
      }
    }
    return { occurrences: Object.values(byValue), meanStep: stepSum / steps };
  }
}

/** Of the box round them all, in voxels. */
function boxVolume(occurrences: Occurrence[]): number {
  return [0, 1, 2].reduce((volume, axis) => {
    const least = occurrences.reduce((found, { min }) => Math.min(found, min[axis]), Infinity);
    return volume * (occurrences.reduce((found, { max }) => Math.max(found, max[axis]), 0) + 1 - least);
  }, 1);
}
