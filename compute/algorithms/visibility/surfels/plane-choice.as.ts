import { add, highs, lesser, lows, mul, splat, sub, sumOfLanes, where } from '../../../parallel/lanes.as.ts';
import { Cell, MAX_CELL_POINTS } from './cell.as.ts';
import { SurfelCells } from './cells.as.ts';
import { List } from './lists.as.ts';
import { Plane } from './moments.as.ts';
import { PlaneSearch } from './plane-search.as.ts';
import { fourOf, LocalPoints, pointAt, squared, storeFour } from './points.as.ts';

const MAX_PLANES = 4;
const MAX_OFFERS = 12;
const MAX_REACHED = 40;
/** Points that are this much sparser than a plane's own are not on it but by chance. */
const SPARSER = 2.5;
// Distances from a plane, in standard deviations of the noise.
/** A point this near is on the plane. */
const BAND = 3;
/** A point this near gains nothing from another plane, and one this far gains no more for being farther. */
const SETTLED = 2;
const LOST = 4;
/** The noise is taken to be at least this fraction of the spacing. */
const LEAST_NOISE = 0.01;

/** A plane that some of a cell's points lie on. */
class Choice {
  plane: Plane = new Plane();
  spacing: f64 = 0;
  noise: f64 = 0;
}

/** Chooses the few planes that a cell's points lie on: those of flat cells nearby, then any that a search finds. */
export class PlaneChoice {
  readonly chosen: List<Choice> = new List<Choice>();
  /** For each of the cell's points: its plane among `chosen`, or -1. */
  readonly labels: StaticArray<i32> = new StaticArray<i32>(MAX_CELL_POINTS + 8);
  /** How many points are on none. */
  left: i32 = 0;
  private isSparse: bool = false;
  private readonly local: LocalPoints = new LocalPoints(MAX_CELL_POINTS);
  /** Each point's squared distance from its plane. */
  private readonly costs: StaticArray<f32> = new StaticArray<f32>(MAX_CELL_POINTS + 8);
  private readonly offers: List<Cell> = new List<Cell>();
  private readonly reached: List<Cell> = new List<Cell>();
  private readonly search: PlaneSearch;
  private noise: f64 = 0;
  private unit: f64 = 0;

  constructor(
    private readonly cells: SurfelCells,
    private readonly planes: List<Plane>,
  ) {
    this.search = new PlaneSearch(cells);
  }

  /** A sparse cell may hold strays, among which a search takes only sharp planes. */
  begin(cell: Cell, isSparse: bool): void {
    this.isSparse = isSparse;
    this.local.take(this.cells.points, cell.first, cell.end, cell.own.x, cell.own.y, cell.own.z);
  }

  /** The mean squared distance of the points from their planes. */
  meanCost(): f64 {
    let sums = splat(0);
    for (let at = 0; at < this.local.count; at += 4) sums = add(sums, fourOf(this.costs, at));
    return f64(sumOfLanes(sums)) / this.local.count;
  }

  chooseFor(cell: Cell, noise: f64, spacing: f64): void {
    const size = cell.size;
    this.noise = noise;
    this.unit = noise + LEAST_NOISE * spacing;
    this.chosen.count = this.offers.count = 0;
    for (let at = 0; at < size; at += 4) {
      storeFour(this.costs, at, splat(f32(squared(LOST * this.unit))));
      storeFour(this.labels, at, i32x4.splat(-1));
    }
    storeFour(this.costs, size, splat(0));
    storeFour(this.labels, size, i32x4.splat(0));
    this.left = size;
    if (cell.isFlat) {
      this.offer(cell, cell);
      this.choose(cell.plane, cell.spacing);
    }
    const tried = this.offers.count;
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
    if (this.left > 0 && BAND * this.unit < (this.isSparse ? 0.08 : 0.3) * lesser(cell.reach, 6 * cell.spacing))
      this.searchPlanes(cell);
  }

  /** Gives each point that is on no plane to the nearest, if it can be the tail of that plane's noise, or within `spacings`. */
  adoptLeftovers(cell: Cell, spacings: f64): void {
    const labels = this.labels;
    for (let point = 0; point < cell.size; point++) {
      if (labels[point] >= 0) continue;
      let least: f64 = Infinity;
      for (let label = 0; label < this.chosen.count; label++) {
        const choice = this.chosen.at(label);
        const distance = Math.abs(choice.plane.heightOfPoint(pointAt(this.cells.points, cell.first + point)));
        if (distance >= least || distance > 2 * BAND * this.unit + spacings * choice.spacing) continue;
        least = distance;
        labels[point] = label;
      }
      this.left -= i32(labels[point] >= 0);
    }
  }

  /** Offers the planes that are some `steps` away, by way of cells that are not flat. */
  private offerFarther(cell: Cell, steps: i32): void {
    const reached = this.reached;
    reached.count = 0;
    reached.add(cell);
    cell.isReached = true;
    for (let step = 1, from = 0; step < steps; step++) {
      for (const end = reached.count; from < end; from++) {
        const neighbours = reached.at(from).neighbours;
        for (let index = 0; index < neighbours.count && reached.count < MAX_REACHED; index++) {
          const other = neighbours.at(index);
          if (other.isFlat || other.isReached) continue;
          other.isReached = true;
          reached.add(other);
          this.offerNeighbours(cell, other);
        }
      }
    }
    for (let index = 0; index < reached.count; index++) reached.at(index).isReached = false;
  }

  private offerNeighbours(cell: Cell, around: Cell): void {
    const neighbours = around.neighbours;
    for (let index = 0; index < neighbours.count; index++)
      if (neighbours.at(index).isFlat) this.offer(cell, neighbours.at(index));
  }

  /** Of planes that are alike at the cell, the first is kept. */
  private offer(cell: Cell, other: Cell): void {
    const offers = this.offers;
    const height = other.plane.heightOfMean(cell.own);
    if (offers.count === MAX_OFFERS || Math.abs(height) > 1.3 * cell.reach || cell.spacing > SPARSER * other.spacing)
      return;
    for (let index = 0; index < offers.count; index++) {
      const plane = offers.at(index).plane;
      const cosine = plane.cosineTo(other.plane);
      const isParallel = (1 - cosine * cosine) * squared(cell.reach) < 4 * squared(this.unit);
      if (isParallel && Math.abs(plane.heightOfMean(cell.own) - copysign(1.0, cosine) * height) < this.unit) return;
    }
    offers.add(other);
  }

  /** Takes the offer that gains the most, for as long as one gains more than chance would. */
  private chooseOffers(cell: Cell, from: i32): void {
    while (this.chosen.count < MAX_PLANES) {
      let best = -1;
      let most = (6 + (0.04 + 0.06 * lesser(1, this.noise / cell.spacing)) * cell.size) * squared(this.unit);
      for (let index = from; index < this.offers.count; index++) {
        const gain = this.gainOf(this.offers.at(index).plane);
        if (gain <= most) continue;
        most = gain;
        best = index;
      }
      if (best < 0) return;
      this.choose(this.offers.at(best).plane, this.offers.at(best).spacing);
    }
  }

  private gainOf(plane: Plane): f64 {
    const local = this.local;
    const nx = splat(f32(plane.nx));
    const ny = splat(f32(plane.ny));
    const nz = splat(f32(plane.nz));
    const offset = splat(f32(plane.heightOf(local.x, local.y, local.z)));
    const settled = splat(this.chosen.count > 0 ? f32(squared(SETTLED * this.unit)) : 0);
    let gains = splat(0);
    for (let at = 0; at < local.count; at += 4) {
      const height = add(local.along(at, nx, ny, nz), offset);
      gains = add(gains, highs(splat(0), sub(fourOf(this.costs, at), highs(mul(height, height), settled))));
    }
    return sumOfLanes(gains);
  }

  private searchPlanes(cell: Cell): void {
    const search = this.search;
    search.begin(cell, BAND * this.unit);
    for (let index = 0; index < this.chosen.count; index++) search.remove(this.chosen.at(index).plane);
    while (this.left > 0 && this.chosen.count < MAX_PLANES) {
      const plane = this.planes.take();
      if (!search.find(plane)) break;
      search.remove(plane);
      this.choose(plane, plane.spacing);
    }
  }

  /** Gives a plane the points that it is nearest to. */
  private choose(plane: Plane, spacing: f64): void {
    const local = this.local;
    const label = i32x4.splat(this.chosen.count);
    const choice = this.chosen.take();
    choice.plane = plane;
    choice.spacing = spacing;
    choice.noise = this.noise;
    const offset = splat(f32(plane.heightOf(local.x, local.y, local.z)));
    this.left = 0;
    for (let at = 0; at < local.count; at += 4) {
      const height = add(local.along(at, splat(f32(plane.nx)), splat(f32(plane.ny)), splat(f32(plane.nz))), offset);
      const costs = fourOf(this.costs, at);
      const labels = where(f32x4.lt(mul(height, height), costs), label, fourOf(this.labels, at));
      storeFour(this.costs, at, lows(costs, mul(height, height)));
      storeFour(this.labels, at, labels);
      this.left += popcnt(i32x4.bitmask(labels));
    }
  }
}
