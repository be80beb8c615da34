/** In metres: a dense cell's lowest points are a surface if three lie within this, and outliers if this far below one. */
const [SURFACE_DEPTH, OUTLIER_GAP] = [0.15, 0.25];
const PLACE_STEPS = 256;

/**
 * The few lowest points of each cell of a tile, and the one that stands for the cell. All lengths are in cells, and
 * places are from the tile's corner.
 */
export class LowPoints {
  /** Of the point that stands for each cell. `z` is NaN where there is none. */
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly z: Float32Array;
  /** `depth` for each cell, lowest first, and infinite where there are no more. */
  readonly heights: Float32Array;
  /** Within the cell: a byte for x and one for y. */
  private readonly places: Uint16Array;

  constructor(
    readonly width: number,
    readonly height: number,
    readonly depth: number,
    /** One metre, in cells. */
    readonly metre: number,
  ) {
    const cells = width * height;
    this.x = new Float32Array(cells);
    this.y = new Float32Array(cells);
    this.z = new Float32Array(cells).fill(Number.NaN);
    this.heights = new Float32Array(depth * cells).fill(Infinity);
    this.places = new Uint16Array(depth * cells);
  }

  /** x, y, z triples, of which those with a negative x are left out. */
  add(points: Float32Array): void {
    const { heights, places, depth, width } = this;
    for (let at = 0; at < points.length; at += 3) {
      const x = points[at];
      if (x < 0) continue;
      const y = points[at + 1];
      const z = points[at + 2];
      const first = depth * ((y | 0) * width + (x | 0));
      let slot = first + depth - 1;
      if (z >= heights[slot]) continue;
      for (; slot > first && heights[slot - 1] > z; slot--) {
        heights[slot] = heights[slot - 1];
        places[slot] = places[slot - 1];
      }
      heights[slot] = z;
      places[slot] = ((x * PLACE_STEPS) & 255) | (((y * PLACE_STEPS) & 255) << 8);
    }
  }

  /** Each cell takes its lowest point, or the lowest of a surface that has only a few strays below it. */
  chooseLowest(): void {
    const { heights, depth, metre } = this;
    for (let cell = 0; cell < this.z.length; cell++) {
      const first = depth * cell;
      if (heights[first] === Infinity) continue;
      let rank = 0;
      while (rank + 2 < depth && !(heights[first + rank + 2] - heights[first + rank] < SURFACE_DEPTH * metre)) rank++;
      const hasStrays = rank + 2 < depth && heights[first + rank] - heights[first] > OUTLIER_GAP * metre;
      this.choose(cell, hasStrays ? rank : 0);
    }
  }

  choose(cell: number, rank: number): void {
    const slot = this.depth * cell + rank;
    const column = cell % this.width;
    this.x[cell] = column + ((this.places[slot] & 255) + 0.5) / PLACE_STEPS;
    this.y[cell] = (cell - column) / this.width + ((this.places[slot] >> 8) + 0.5) / PLACE_STEPS;
    this.z[cell] = this.heights[slot];
  }
}
