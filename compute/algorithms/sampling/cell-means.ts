import { sharedArray } from '../../parallel/shared-arrays.ts';

/** Points that each stand for some mass, such as a count or an area, and carry the same number of further values. */
export interface WeightedPoints {
  points: Float64Array;
  masses: Float32Array;
  values: Float32Array;
}

export function withUnitMasses(points: Float64Array, values = new Float32Array(0)): WeightedPoints {
  return { points, masses: new Float32Array(points.length / 3).fill(1), values };
}

/** Merges the points in each cell of an unbounded grid into their mean, in the order that cells are first met. */
export class CellMeans {
  count = 0;
  /** Open addressing: one more than a cell's number, or zero. */
  private slots = new Int32Array(4096);
  private places = new Int32Array(3 * 2048);
  /** For each cell: its mass, then the weighted sums of x, y, z and the values. */
  private sums: Float64Array;

  constructor(
    readonly cell: number,
    private readonly channels: number,
  ) {
    this.sums = new Float64Array((4 + channels) * 2048);
  }

  add({ points, masses, values }: WeightedPoints): this {
    const { channels } = this;
    const perUnit = 1 / this.cell;
    for (let point = 0; point < masses.length; point++) {
      const mass = masses[point];
      if (mass === 0) continue;
      const x = points[3 * point];
      const y = points[3 * point + 1];
      const z = points[3 * point + 2];
      const at =
        (4 + channels) *
        this.numberOf(Math.floor(x * perUnit) | 0, Math.floor(y * perUnit) | 0, Math.floor(z * perUnit) | 0);
      const { sums } = this;
      sums[at] += mass;
      sums[at + 1] += mass * x;
      sums[at + 2] += mass * y;
      sums[at + 3] += mass * z;
      for (let c = 0; c < channels; c++) sums[at + 4 + c] += mass * values[channels * point + c];
    }
    return this;
  }

  /** In shared memory. */
  means(): WeightedPoints {
    const { count, channels, sums } = this;
    const points = sharedArray(Float64Array, 3 * count);
    const masses = sharedArray(Float32Array, count);
    const values = sharedArray(Float32Array, channels * count);
    for (let cell = 0, at = 0; cell < count; cell++, at += 4 + channels) {
      masses[cell] = sums[at];
      for (let c = 0; c < 3; c++) points[3 * cell + c] = sums[at + 1 + c] / sums[at];
      for (let c = 0; c < channels; c++) values[channels * cell + c] = sums[at + 4 + c] / sums[at];
    }
    return { points, masses, values };
  }

  private numberOf(i: number, j: number, k: number): number {
    if (2 * this.count === this.slots.length) this.grow();
    const slot = this.slotOf(i, j, k);
    if (this.slots[slot] === 0) {
      this.places[3 * this.count] = i;
      this.places[3 * this.count + 1] = j;
      this.places[3 * this.count + 2] = k;
      this.slots[slot] = ++this.count;
    }
    return this.slots[slot] - 1;
  }

  private slotOf(i: number, j: number, k: number): number {
    const { slots, places } = this;
    const mixed = Math.imul(i, 0x9e3779b1) + Math.imul(j, 0x85ebca6b) + Math.imul(k, 0xc2b2ae35);
    for (let slot = (mixed ^ (mixed >>> 15)) & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      const at = 3 * (slots[slot] - 1);
      if (at < 0 || (places[at] === i && places[at + 1] === j && places[at + 2] === k)) return slot;
    }
  }

  private grow(): void {
    const { places, sums } = this;
    this.slots = new Int32Array(2 * this.slots.length);
    this.places = new Int32Array(2 * places.length);
    this.sums = new Float64Array(2 * sums.length);
    this.places.set(places);
    this.sums.set(sums);
    for (let cell = 0; cell < this.count; cell++)
      this.slots[this.slotOf(places[3 * cell], places[3 * cell + 1], places[3 * cell + 2])] = cell + 1;
  }
}

export function cellMeans(given: WeightedPoints, cell: number): WeightedPoints {
  return new CellMeans(cell, given.values.length / given.masses.length || 0).add(given).means();
}

/** Element `order[i]` of `values` as element `i`, in shared memory. Each element has `width` numbers. */
export function inOrderOf(order: ArrayLike<number>, values: Float32Array, width: number): Float32Array {
  const result = sharedArray(Float32Array, width * order.length);
  for (let i = 0; i < order.length; i++)
    for (let c = 0; c < width; c++) result[width * i + c] = values[width * order[i] + c];
  return result;
}
