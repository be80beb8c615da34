import { lowestBit } from '../../core/bits.ts';
import type { NumberArray } from '../../core/scalars.ts';
import { defineLoop } from '../../parallel/parallel-for.ts';
import { PLACED_POINTS } from '../visibility/placed-points.ts';
import { BRIGHTEST, CURVE_ENTRIES, corrected } from './balance.ts';
import { Consensus } from './consensus.ts';
import type { Target } from './target.ts';
import { type Floats, floatsFor, RECORD, RUN_WORDS, ViewRecords, WEIGHT_SHIFT } from './view-records.ts';

/** What is left of the weight of a burnt-out pixel in a photo that is darkened, where it would turn grey. */
const CLIPPED_WEIGHT = 0.004;

export interface BlendRun {
  /** Within the columns. */
  firstPoint: number;
  /** Where each of its records starts. */
  records: number[];
}

export interface Blending {
  target: Target;
  /** Of a `Balance`. Measurements have none. */
  curves: Float32Array | undefined;
  tolerances: number[];
  runs: BlendRun[];
  words: Int32Array;
  /** The colour; or each band's value and then its spread. Points with no view are left as they are. */
  columns: NumberArray[];
  viewCounts: Uint16Array;
}

/** Blends each run's points, and returns how many of them have a view. */
export const BLEND_VIEWS = defineLoop('blend-views', (blending: Blending) => {
  const blender = new Blender(blending);
  return (first, end) => blending.runs.slice(first, end).reduce((seen, run) => seen + blender.blend(run), 0);
});

class Blender {
  private readonly records: ViewRecords;
  /** Where each point's views end in `weights`, once they are gathered. */
  private readonly ends = new Int32Array(PLACED_POINTS + 1);
  private readonly weights: Float32Array;
  private readonly weightBits: Int32Array;
  private readonly values: Floats;
  private readonly consensus: Consensus;
  private readonly blended: Float64Array;

  constructor(private readonly blending: Blending) {
    const { target, runs, words, tolerances } = blending;
    const mostViews = PLACED_POINTS * runs.reduce((most, { records }) => Math.max(most, records.length), 0);
    this.records = new ViewRecords(words, target);
    this.weights = new Float32Array(mostViews);
    this.weightBits = new Int32Array(this.weights.buffer);
    this.values = new (floatsFor(target))(target.bands * mostViews);
    this.consensus = new Consensus(this.weights, this.values, tolerances);
    this.blended = new Float64Array(target.bands);
  }

  blend({ firstPoint, records }: BlendRun): number {
    const { ends } = this;
    const { target, curves, viewCounts } = this.blending;
    ends.fill(0);
    for (const record of records) this.count(record);
    for (let point = 0; point < PLACED_POINTS; point++) ends[point + 1] += ends[point];
    for (const record of records) {
      if (curves && this.records.isPacked) this.gatherPacked(record, curves);
      else this.gatherFloats(record, curves);
    }
    let seen = 0;
    for (let point = 0, first = 0; point < PLACED_POINTS; first = ends[point++]) {
      const end = ends[point];
      if (end === first) continue;
      seen++;
      viewCounts[firstPoint + point] = Math.min(65_535, end - first);
      this.consensus.apply(first, end);
      if (target.isBest) this.takeBest(first, end);
      else if (curves) this.takeMeanColor(first, end);
      else this.takeMean(first, end);
      if (curves) this.writeColor(firstPoint + point);
      else this.writeFields(firstPoint + point, first, end);
    }
    return seen;
  }

  private count(record: number): void {
    const { ends } = this;
    const { words } = this.records;
    for (let word = 0; word < RUN_WORDS; word++)
      for (let bits = words[record + RECORD.mask + word]; bits !== 0; bits &= (bits - 1) | 0)
        ends[32 * word + lowestBit(bits) + 1]++;
  }

  private gatherPacked(record: number, curves: Float32Array): void {
    const { ends, weights, weightBits, values } = this;
    const { words } = this.records;
    const top = words[record + RECORD.topWeight];
    const curve = 3 * CURVE_ENTRIES * words[record + RECORD.photo];
    const [mostRed, mostGreen, mostBlue] = trustedLimits(curves, words[record + RECORD.photo]);
    for (let word = 0, from = record + RECORD.views; word < RUN_WORDS; word++) {
      for (let bits = words[record + RECORD.mask + word]; bits !== 0; bits &= (bits - 1) | 0) {
        const view = ends[32 * word + lowestBit(bits)]++;
        const packed = words[from++];
        const red = packed & 255;
        const green = (packed >> 8) & 255;
        const blue = (packed >> 16) & 255;
        weightBits[view] = (top - (packed >>> 24)) << WEIGHT_SHIFT;
        if (red > mostRed || green > mostGreen || blue > mostBlue) weights[view] *= CLIPPED_WEIGHT;
        values[3 * view] = curves[curve + red];
        values[3 * view + 1] = curves[curve + CURVE_ENTRIES + green];
        values[3 * view + 2] = curves[curve + 2 * CURVE_ENTRIES + blue];
      }
    }
  }

  private gatherFloats(record: number, curves: Float32Array | undefined): void {
    const { ends, weights, values } = this;
    const { words, floats } = this.records;
    const { bands } = this.blending.target;
    const photo = words[record + RECORD.photo];
    const limits = curves ? trustedLimits(curves, photo) : [];
    for (let word = 0, from = this.records.firstFloat(record); word < RUN_WORDS; word++) {
      for (let bits = words[record + RECORD.mask + word]; bits !== 0; bits &= (bits - 1) | 0) {
        const view = ends[32 * word + lowestBit(bits)]++;
        const weight = floats[from++];
        weights[view] = weight;
        for (let band = 0; band < bands; band++) {
          const value = floats[from++];
          values[bands * view + band] = curves ? corrected(curves, photo, band, value) : value;
          if (curves && value > limits[band]) weights[view] = CLIPPED_WEIGHT * weight;
        }
      }
    }
  }

  private takeBest(first: number, end: number): void {
    const { weights, values, blended } = this;
    let best = first;
    for (let view = first + 1; view < end; view++) if (weights[view] > weights[best]) best = view;
    for (let band = 0; band < blended.length; band++) blended[band] = values[blended.length * best + band];
  }

  private takeMeanColor(first: number, end: number): void {
    const { weights, values, blended } = this;
    let total = 0;
    let red = 0;
    let green = 0;
    let blue = 0;
    for (let view = first; view < end; view++) {
      const weight = weights[view];
      total += weight;
      red += weight * values[3 * view];
      green += weight * values[3 * view + 1];
      blue += weight * values[3 * view + 2];
    }
    const perTotal = 1 / total;
    blended[0] = red * perTotal;
    blended[1] = green * perTotal;
    blended[2] = blue * perTotal;
  }

  /** It sums differences from the first view, so that views which are equal give exactly their value. */
  private takeMean(first: number, end: number): void {
    const { weights, values, blended } = this;
    const bands = blended.length;
    let total = 0;
    for (let view = first; view < end; view++) total += weights[view];
    const perTotal = total > 0 ? 1 / total : 0;
    for (let band = 0; band < bands; band++) {
      const base = values[bands * first + band];
      let sum = 0;
      for (let view = first + 1; view < end; view++) sum += weights[view] * (values[bands * view + band] - base);
      blended[band] = base + sum * perTotal;
    }
  }

  /** Pure black is kept for points with no colour, so a black one is a step lighter. */
  private writeColor(point: number): void {
    const { blended } = this;
    const colors = this.blending.columns[0];
    const gain = colors instanceof Uint8Array ? 1 : 257;
    const red = (gain * blended[0] + 0.5) | 0;
    const green = (gain * blended[1] + 0.5) | 0;
    const blue = (gain * blended[2] + 0.5) | 0;
    const lift = (red | green | blue) === 0 ? gain : 0;
    colors[3 * point] = red + lift;
    colors[3 * point + 1] = green + lift;
    colors[3 * point + 2] = blue + lift;
  }

  private writeFields(point: number, first: number, end: number): void {
    const { values, blended } = this;
    const { columns } = this.blending;
    const bands = blended.length;
    for (let band = 0; band < bands; band++) {
      let sum = 0;
      let squares = 0;
      for (let view = first + 1; view < end; view++) {
        const difference = values[bands * view + band] - values[bands * first + band];
        sum += difference;
        squares += difference * difference;
      }
      columns[2 * band][point] = blended[band];
      columns[2 * band + 1][point] = Math.sqrt(Math.max(0, squares - (sum * sum) / (end - first)) / (end - first));
    }
  }
}

/** For each channel, the greatest stored value that the photo's curve can be trusted with. */
function trustedLimits(curves: Float32Array, photo: number): number[] {
  return [0, 1, 2].map((channel) => (corrected(curves, photo, channel, 255) < BRIGHTEST ? BRIGHTEST : 256));
}
