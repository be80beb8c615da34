const MOST_KEPT = 2 ** 18;

/** Running statistics of distances, which may have signs. NaN is counted apart. */
export class DistanceTally {
  count = 0;
  missing = 0;
  /** Of their sizes. */
  greatest = 0;
  lowest = Infinity;
  highest = -Infinity;
  within = 0;
  /** An even sample of them, if `total` was given. */
  readonly kept: number[] = [];
  private sum = 0;
  private signedSum = 0;
  private sumOfSquares = 0;
  private readonly stride: number;

  constructor(
    private readonly tolerance = 0,
    total = Infinity,
  ) {
    this.stride = Math.ceil(total / MOST_KEPT);
  }

  /** Of their sizes. */
  get mean(): number {
    return this.sum / (this.count || 1);
  }

  get signedMean(): number {
    return this.signedSum / (this.count || 1);
  }

  get meanSquare(): number {
    return this.sumOfSquares / (this.count || 1);
  }

  add(distances: Float32Array): this {
    const { stride, kept, tolerance } = this;
    let { count, sum, signedSum, sumOfSquares, lowest, highest, within } = this;
    for (let i = 0; i < distances.length; i++) {
      const distance = distances[i];
      if (Number.isNaN(distance)) continue;
      if (count++ % stride === 0) kept.push(distance);
      sum += Math.abs(distance);
      signedSum += distance;
      sumOfSquares += distance * distance;
      if (distance < lowest) lowest = distance;
      if (distance > highest) highest = distance;
      if (Math.abs(distance) <= tolerance) within++;
    }
    const [missing, greatest] = [this.missing + distances.length - (count - this.count), Math.max(0, highest, -lowest)];
    return Object.assign(this, { count, missing, sum, signedSum, sumOfSquares, lowest, highest, greatest, within });
  }
}
