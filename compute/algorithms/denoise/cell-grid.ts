/** Of a cell's neighbours, those that come after it. The others are their opposites. */
export const LATER_NEIGHBOURS = Int8Array.from({ length: 39 }, (_, at) => {
  const neighbour = 14 + Math.floor(at / 3);
  return (Math.floor(neighbour / 3 ** (at % 3)) % 3) - 1;
});

/** The cubes that some points occupy, in a hash table, each with a list of its points. */
export class CellGrid {
  cellCount = 0;
  /** x, y, z of each cell, in cells. */
  readonly places: Int32Array;
  readonly counts: Uint32Array;
  /** Each cell's last point, and for each point the one before it in its cell, or -1. */
  readonly lasts: Int32Array;
  readonly before: Int32Array;
  readonly cellOf: Int32Array;
  /** One more than the cell's number. */
  private readonly slots: Int32Array;

  constructor(
    readonly points: Float32Array,
    side: number,
  ) {
    const count = points.length / 3;
    this.places = new Int32Array(3 * count);
    this.counts = new Uint32Array(count);
    this.lasts = new Int32Array(count);
    this.before = new Int32Array(count);
    this.cellOf = new Int32Array(count);
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(1.3 * count + 2)));
    const { places, counts, lasts, before, cellOf, slots } = this;
    for (let point = 0; point < count; point++) {
      const x = Math.floor(points[3 * point] / side) | 0;
      const y = Math.floor(points[3 * point + 1] / side) | 0;
      const z = Math.floor(points[3 * point + 2] / side) | 0;
      const slot = this.slotOf(x, y, z);
      if (slots[slot] === 0) {
        const at = 3 * this.cellCount;
        places[at] = x;
        places[at + 1] = y;
        places[at + 2] = z;
        lasts[this.cellCount] = -1;
        slots[slot] = ++this.cellCount;
      }
      const cell = slots[slot] - 1;
      cellOf[point] = cell;
      before[point] = lasts[cell];
      lasts[cell] = point;
      counts[cell]++;
    }
  }

  /** The cell that is so many steps from another, or -1 if that cube is empty. */
  beside(cell: number, x: number, y: number, z: number): number {
    const { places } = this;
    return this.slots[this.slotOf(places[3 * cell] + x, places[3 * cell + 1] + y, places[3 * cell + 2] + z)] - 1;
  }

  pointsIn(cells: Iterable<number>): number[] {
    const found: number[] = [];
    for (const cell of cells)
      for (let point = this.lasts[cell]; point >= 0; point = this.before[point]) found.push(point);
    return found;
  }

  /** The mean of each cell's points. */
  centres(): Float64Array {
    const { points, cellOf, counts } = this;
    const centres = new Float64Array(3 * this.cellCount);
    for (let point = 0; point < cellOf.length; point++) {
      const cell = cellOf[point];
      for (let axis = 0; axis < 3; axis++) centres[3 * cell + axis] += points[3 * point + axis] / counts[cell];
    }
    return centres;
  }

  private slotOf(x: number, y: number, z: number): number {
    const { slots, places } = this;
    const hash = Math.imul(x, 0x9e3779b1) + Math.imul(y, 0x85ebca6b) + Math.imul(z, 0xc2b2ae35);
    for (let slot = (hash ^ (hash >>> 15)) & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      const at = 3 * (slots[slot] - 1);
      if (at < 0 || (places[at] === x && places[at + 1] === y && places[at + 2] === z)) return slot;
    }
  }
}
