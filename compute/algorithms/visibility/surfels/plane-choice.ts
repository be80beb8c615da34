import { type Cell, MAX_CELL_POINTS, type SurfelCells } from './cells.ts';
import { Plane, Recycled } from './moments.ts';
import type { Scale } from './pieces.ts';
import { PlaneSearch } from './plane-search.ts';

const MAX_PLANES = 4;
const MAX_OFFERS = 12;
const MAX_REACHED = 40;
/** Points that are this much sparser than a plane's own are not on it but by chance. */
const SPARSER = 2.5;
// Distances from a plane, in standard deviations of the noise.
/** A point this near is on the plane. */
const BAND = 3;
/** A point this near gains nothing from another plane, and one this far gains no more for being farther. */
const [SETTLED, LOST] = [2, 4];
/** The noise is taken to be at least this fraction of the spacing. */
const LEAST_NOISE = 0.01;

/** A plane that some of a cell's points lie on. */
class Choice implements Scale {
  plane = new Plane();
  spacing = 0.5;
  noise = 0.5;
}

/** Chooses the few planes that a cell's points lie on: those of flat cells nearby, then any that a search finds. */
export class PlaneChoice {
  readonly chosen = new Recycled(() => new Choice());
  /** For each of the cell's points: its plane among `chosen`, or -1. */
  readonly labels = new Int32Array(MAX_CELL_POINTS);
  /** How many points are on none. */
  left = 0;
  /** Whether the cell may hold strays, among which a search takes only sharp planes. */
  isSparse = false;
  /** Each point's squared distance from its plane. */
  private readonly costs = new Float64Array(MAX_CELL_POINTS);
  private readonly offers: Cell[] = [];
  private offerCount = 0;
  private readonly search: PlaneSearch;
  private noise = 0.5;
  private unit = 0.5;

  constructor(
    private readonly cells: SurfelCells,
    private readonly planes: Recycled<Plane>,
  ) {
    this.search = new PlaneSearch(cells);
  }

  /** The mean squared distance of the points from their planes. */
  meanCostOf({ first, end }: Cell): number {
    let sum = 0;
    for (let point = 0; point < end - first; point++) sum += this.costs[point];
    return sum / (end - first);
  }

  chooseFor(cell: Cell, noise: number, spacing: number): void {
    const size = cell.end - cell.first;
    this.noise = noise;
    this.unit = noise + LEAST_NOISE * spacing;
    this.chosen.count = this.offerCount = 0;
    this.costs.fill((LOST * this.unit) ** 2, 0, size);
    this.labels.fill(-1, 0, size);
    this.left = size;
    if (cell.isFlat) {
      this.offer(cell, cell);
      this.choose(cell, cell.plane, cell.spacing);
    }
    const tried = this.offerCount;
    this.offerNeighbours(cell, cell);
    this.chooseOffers(cell, tried);
    if (cell.isFlat) {
      if (this.left > 0) this.adoptLeftovers(cell, 0);
      return;
    }
    // Noise thickens the band of cells along a crease that are not flat.
    if (this.left > 0 || noise > 0.1 * spacing) {
      this.offerFarther(cell, noise > 0.4 * spacing ? 4 : 2);
      this.chooseOffers(cell, 0);
    }
    if (this.left > 0 && this.left < 0.15 * size) this.adoptLeftovers(cell, 0);
    // Where the noise is nearly as wide as the cell, any plane would seem to fit.
    if (this.left > 0 && BAND * this.unit < (this.isSparse ? 0.08 : 0.3) * Math.min(cell.reach, 6 * cell.spacing))
      this.searchPlanes(cell);
  }

  /** Gives each point that is on no plane to the nearest, if it can be the tail of that plane's noise, or within `spacings`. */
  adoptLeftovers({ first, end }: Cell, spacings: number): void {
    const { labels, chosen } = this;
    const { points } = this.cells;
    for (let point = 0, at = 3 * first; point < end - first; point++, at += 3) {
      if (labels[point] >= 0) continue;
      let least = Infinity;
      for (let label = 0; label < chosen.count; label++) {
        const { plane, spacing } = chosen.items[label];
        const distance = Math.abs(plane.heightOf(points[at], points[at + 1], points[at + 2]));
        if (distance >= least || distance > 2 * BAND * this.unit + spacings * spacing) continue;
        least = distance;
        labels[point] = label;
      }
      this.left -= +(labels[point] >= 0);
    }
  }

  /** Offers the planes that are some `steps` away, by way of cells that are not flat. */
  private offerFarther(cell: Cell, steps: number): void {
    const reached = [cell];
    for (let step = 1, from = 0; step < steps; step++) {
      for (const end = reached.length; from < end; from++) {
        const { neighbours, neighbourCount } = reached[from];
        for (let index = 0; index < neighbourCount && reached.length < MAX_REACHED; index++) {
          const other = neighbours[index];
          if (other.isFlat || reached.includes(other)) continue;
          reached.push(other);
          this.offerNeighbours(cell, other);
        }
      }
    }
  }

  private offerNeighbours(cell: Cell, { neighbours, neighbourCount }: Cell): void {
    for (let index = 0; index < neighbourCount; index++)
      if (neighbours[index].isFlat) this.offer(cell, neighbours[index]);
  }

  /** Of planes that are alike at the cell, the first is kept. */
  private offer({ own: { x, y, z }, reach, spacing }: Cell, other: Cell): void {
    const { offers, unit } = this;
    const height = other.plane.heightOf(x, y, z);
    if (this.offerCount === MAX_OFFERS || Math.abs(height) > 1.3 * reach || spacing > SPARSER * other.spacing) return;
    for (let index = 0; index < this.offerCount; index++) {
      const { plane } = offers[index];
      const cosine = plane.cosineTo(other.plane);
      const isParallel = (1 - cosine * cosine) * reach * reach < 4 * unit * unit;
      if (isParallel && Math.abs(plane.heightOf(x, y, z) - Math.sign(cosine) * height) < unit) return;
    }
    offers[this.offerCount++] = other;
  }

  /** Takes the offer that gains the most, for as long as one gains more than chance would. */
  private chooseOffers(cell: Cell, from: number): void {
    while (this.chosen.count < MAX_PLANES) {
      let best: Cell | undefined;
      let most =
        (6 + (0.04 + 0.06 * Math.min(1, this.noise / cell.spacing)) * (cell.end - cell.first)) * this.unit ** 2;
      for (let index = from; index < this.offerCount; index++) {
        const gain = this.gainOf(cell, this.offers[index].plane);
        if (gain <= most) continue;
        most = gain;
        best = this.offers[index];
      }
      if (!best) return;
      this.choose(cell, best.plane, best.spacing);
    }
  }

  private gainOf({ first, end }: Cell, { nx, ny, nz, x, y, z }: Plane): number {
    const { costs } = this;
    const { points } = this.cells;
    const offset = nx * x + ny * y + nz * z;
    const settled = this.chosen.count > 0 ? (SETTLED * this.unit) ** 2 : 0;
    let gain = 0;
    for (let point = 0, at = 3 * first; point < end - first; point++, at += 3) {
      if (costs[point] <= settled) continue;
      const height = nx * points[at] + ny * points[at + 1] + nz * points[at + 2] - offset;
      const squared = height * height;
      // The greater of two, and then of that and zero, without branches that would be unpredictable.
      const saving = costs[point] - 0.5 * (squared + settled + Math.abs(squared - settled));
      gain += saving + Math.abs(saving);
    }
    return 0.5 * gain;
  }

  private searchPlanes(cell: Cell): void {
    const { chosen, search } = this;
    search.begin(cell, BAND * this.unit);
    for (let index = 0; index < chosen.count; index++) search.remove(chosen.items[index].plane);
    while (this.left > 0 && chosen.count < MAX_PLANES) {
      const plane = this.planes.take();
      if (!search.find(plane)) break;
      search.remove(plane);
      this.choose(cell, plane, plane.spacing);
    }
  }

  /** Gives a plane the points that it is nearest to. */
  private choose({ first, end }: Cell, plane: Plane, spacing: number): void {
    const { costs, labels } = this;
    const { points } = this.cells;
    const label = this.chosen.count;
    const choice = this.chosen.take();
    choice.plane = plane;
    choice.spacing = spacing;
    choice.noise = this.noise;
    let left = 0;
    for (let point = 0, at = 3 * first; point < end - first; point++, at += 3) {
      const height = plane.heightOf(points[at], points[at + 1], points[at + 2]);
      if (height * height < costs[point]) {
        costs[point] = height * height;
        labels[point] = label;
      }
      left += labels[point] >>> 31;
    }
    this.left = left;
  }
}
