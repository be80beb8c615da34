// A record holds what one photo shows of one run of `PLACED_POINTS` points: a head, a bit for each point, and then a
// weight and the bands for each point whose bit is set.
import { PLACED_POINTS, type PlacedPoints } from '../visibility/placed-points.ts';
import type { Target } from './target.ts';

export const RUN_WORDS = PLACED_POINTS / 32;
/** In 32-bit words from a record's start, which is on an 8-byte boundary. */
export const RECORD = { photo: 0, topWeight: 1, mask: 2, views: 2 + RUN_WORDS } as const;
/** A float32 without this many low bits has sixteen steps to each doubling. */
export const WEIGHT_SHIFT = 19;

export type Floats = Float32Array | Float64Array;

export function floatsFor({ isWide }: Target): Float32ArrayConstructor | Float64ArrayConstructor {
  return isWide ? Float64Array : Float32Array;
}

/** An 8-bit colour is packed into one word, with the steps that its weight lies under the record's greatest. */
export function isPacked({ fields, isDeep }: Target): boolean {
  return !fields && !isDeep;
}

/** No views take no record. */
export function recordWords(target: Target, views: number): number {
  const words = isPacked(target) ? views : (views * (1 + target.bands) * floatsFor(target).BYTES_PER_ELEMENT) / 4;
  return views === 0 ? 0 : RECORD.views + words + (words & 1);
}

/** Records that lie in one buffer. */
export class ViewRecords {
  /** The same memory as `words`. */
  readonly floats: Floats;
  readonly isPacked: boolean;

  constructor(
    readonly words: Int32Array,
    private readonly target: Target,
  ) {
    this.floats = new (floatsFor(target))(words.buffer as ArrayBuffer);
    this.isPacked = isPacked(target);
  }

  /** Where a record's first view is in `floats`, if it is not packed. */
  firstFloat(record: number): number {
    return (4 * (record + RECORD.views)) / this.floats.BYTES_PER_ELEMENT;
  }

  /** Each band takes `PLACED_POINTS` of `values`. */
  write(record: number, photo: number, placed: PlacedPoints, weights: Float32Array, values: Floats): void {
    const { floats } = this;
    const { bands } = this.target;
    this.writeHead(record, photo, placed);
    for (let i = 0, to = this.firstFloat(record), { count } = placed; i < count; i++) {
      floats[to++] = weights[i];
      for (let band = 0; band < bands; band++) floats[to++] = values[PLACED_POINTS * band + i];
    }
  }

  writePacked(record: number, photo: number, placed: PlacedPoints, weightBits: Int32Array, colors: Int32Array): void {
    const { words } = this;
    const { count } = placed;
    this.writeHead(record, photo, placed);
    let top = 0;
    for (let i = 0; i < count; i++) top = Math.max(top, weightBits[i] >> WEIGHT_SHIFT);
    words[record + RECORD.topWeight] = top;
    for (let i = 0, to = record + RECORD.views; i < count; i++, to++)
      words[to] = colors[i] | (Math.min(255, top - (weightBits[i] >> WEIGHT_SHIFT)) << 24);
  }

  /** One band of the record's `view`th point. */
  valueOf(record: number, view: number, band: number): number {
    if (this.isPacked) return (this.words[record + RECORD.views + view] >>> (8 * band)) & 255;
    return this.floats[this.firstFloat(record) + (1 + this.target.bands) * view + 1 + band];
  }

  private writeHead(record: number, photo: number, { count, points }: PlacedPoints): void {
    const { words } = this;
    words.fill(0, record, record + RECORD.views);
    words[record + RECORD.photo] = photo;
    for (let i = 0; i < count; i++)
      words[record + RECORD.mask + ((points[i] >> 5) & (RUN_WORDS - 1))] |= 1 << points[i];
  }
}
