/** A bin counts for at most this many points, so that enough points are also enough places. */
const MOST_IN_BIN = 5;
/** A plane wants this many. A place that is still not surrounded by the second number is beyond the survey's edge. */
const [ENOUGH, PLENTY] = [14, 48];

/** Says whether the points reach a bin, and how far round it they must be gathered, whatever their density there. */
export class Support {
  /** Summed-area table, with a row and a column of zeros first. */
  private readonly totals: Int32Array;
  private readonly stride: number;

  /** `counts` has each bin's points at `step` times its index. */
  constructor(
    counts: Float64Array | Uint8Array,
    step: number,
    width: number,
    private readonly reach: number,
  ) {
    const stride = width + 1;
    const totals = new Int32Array(stride * (counts.length / step / width + 1));
    for (let from = 0, to = stride + 1; from < counts.length; to++) {
      for (let column = 0, sum = 0; column < width; column++, from += step, to++) {
        sum += Math.min(MOST_IN_BIN, counts[from] | 0);
        totals[to] = totals[to - stride] + sum;
      }
    }
    this.totals = totals;
    this.stride = stride;
  }

  /** In bins, up to the reach. Zero if the bin is empty and has no points on some side. */
  radiusAt(x: number, y: number): number {
    const { reach } = this;
    let isWithin = this.countIn(x, y, x, y) > 0;
    if (!isWithin && (!this.isSurrounded(x, y, reach) || this.isInHole(x, y))) return 0;
    for (let radius = 1; radius < reach; radius++) {
      const count = this.countIn(x - radius, y - radius, x + radius, y + radius);
      isWithin ||= this.isSurrounded(x, y, radius);
      if (isWithin && count >= ENOUGH) return radius;
      if (!isWithin && count >= PLENTY) return 0;
    }
    return reach;
  }

  /** Whether the emptiness round a bin is too wide to be chance, for the points that lie beyond it. */
  private isInHole(x: number, y: number): boolean {
    let radius = 1;
    while (this.countIn(x - radius, y - radius, x + radius, y + radius) === 0) radius++;
    const twice = 2 * radius;
    return radius > 1 && (twice > this.reach || this.countIn(x - twice, y - twice, x + twice, y + twice) > 2 * PLENTY);
  }

  private isSurrounded(x: number, y: number, radius: number): boolean {
    return (
      this.countIn(x - radius, y - radius, x, y) > 0 &&
      this.countIn(x, y - radius, x + radius, y) > 0 &&
      this.countIn(x - radius, y, x, y + radius) > 0 &&
      this.countIn(x, y, x + radius, y + radius) > 0
    );
  }

  private countIn(left: number, top: number, right: number, bottom: number): number {
    const { totals, stride } = this;
    const above = top * stride;
    const below = (bottom + 1) * stride;
    return totals[below + right + 1] - totals[below + left] - totals[above + right + 1] + totals[above + left];
  }
}
