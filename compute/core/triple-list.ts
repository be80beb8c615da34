type Elements = Uint32Array | Float32Array | Float64Array;

/** A typed array that grows by threes: positions, triangles, colours. */
export class TripleList<T extends Elements> {
  count = 0;
  /** Longer than the list; `toArray` gives the part in use. */
  values: T;

  constructor(
    private readonly arrayType: new (length: number) => T,
    expectedCount = 1024,
  ) {
    this.values = new arrayType(3 * Math.max(expectedCount, 16));
  }

  push(a: number, b: number, c: number): void {
    const at = 3 * this.count++;
    if (at === this.values.length) this.grow();
    const values = this.values;
    values[at] = a;
    values[at + 1] = b;
    values[at + 2] = c;
  }

  toArray(): T {
    return this.values.subarray(0, 3 * this.count) as T;
  }

  private grow(): void {
    const larger = new this.arrayType(2 * this.values.length);
    larger.set(this.values);
    this.values = larger;
  }
}
