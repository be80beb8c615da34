/** Running statistics of distances. */
export class Tally {
  count = 0;
  greatest = 0;
  private sum = 0;
  private sumOfSquares = 0;

  get mean(): number {
    return this.sum / (this.count || 1);
  }

  get meanSquare(): number {
    return this.sumOfSquares / (this.count || 1);
  }

  add(distances: Float32Array): this {
    let { sum, sumOfSquares, greatest } = this;
    for (let i = 0; i < distances.length; i++) {
      sum += distances[i];
      sumOfSquares += distances[i] * distances[i];
      if (distances[i] > greatest) greatest = distances[i];
    }
    return Object.assign(this, { sum, sumOfSquares, greatest, count: this.count + distances.length });
  }
}
