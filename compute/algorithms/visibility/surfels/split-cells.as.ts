// Turns cells into pieces. A flat cell is one piece; a cell on a crease is split among the planes that meet there.
import { greater, lesser } from '../../../parallel/lanes.as.ts';
import { CELL_POINTS, Cell, NEGLIGIBLE, THIN } from './cell.as.ts';
import { SurfelCells } from './cells.as.ts';
import { isDoubtful } from './doubt.as.ts';
import { SUSPECT, scatterOf, Typical } from './flat-cells.as.ts';
import { List } from './lists.as.ts';
import { Moments, Plane } from './moments.as.ts';
import { Kind, SurfelPiece } from './pieces.as.ts';
import { PlaneChoice } from './plane-choice.as.ts';
import { POINT_BYTES, squared, swapPoints } from './points.as.ts';
import { WireTest } from './wires.as.ts';

/** Points on no plane hide what is behind them only if there are this many, at most so much sparser than is typical. */
const LEAST_BLOB_POINTS = 6;
const SPARSEST_BLOB = 4;
/** Noise of this fraction of the spacing can hide the rim of another surface in a flat cell. */
const NOISY = 0.08;
/** Points whose residual is over this fraction of their narrower spread have no trend. */
const THICKEST = 0.55;
/** Borrowed planes are refused if they fit this many times worse than the cell's trend does. */
const WORSE = 1.7;
/** More points than this, on no plane, are halved. */
const MAX_ROUGH_POINTS = 96;

export class CellSplitter {
  readonly pieces: List<SurfelPiece> = new List<SurfelPiece>();
  private readonly planes: List<Plane>;
  private readonly moments: List<Moments> = new List<Moments>();
  private readonly choice: PlaneChoice;
  private readonly wires: WireTest;
  /** For the current cell. */
  private sparsest: f64 = 0;

  constructor(private readonly cells: SurfelCells) {
    const planes = new List<Plane>();
    this.planes = planes;
    this.choice = new PlaneChoice(cells, planes);
    this.wires = new WireTest(cells);
  }

  /** `maxSpacing` is that of the sparsest points that are not strays. */
  split(typical: Typical, maxSpacing: f64): void {
    const list = this.cells.list;
    const pieces = this.pieces;
    pieces.count = this.planes.count = this.moments.count = 0;
    const sparsest = lesser(maxSpacing, SPARSEST_BLOB * typical.spacing);
    this.wires.test(typical.spacing);
    for (let index = 0; index < list.count; index++) {
      const cell = list.at(index);
      cell.firstPiece = pieces.count;
      if (this.wires.holdsWires(cell))
        pieces.take().set(Kind.Strays, cell.first, cell.moments, cell.own, cell.spacing, cell.noise);
      else if (cell.isFlat && (cell.local.residual < NOISY * cell.spacing || isAmidPlane(cell)))
        pieces.take().set(Kind.Flat, cell.first, cell.moments, cell.plane, cell.spacing, cell.noise);
      else this.splitCell(cell, typical, sparsest);
      if (cell.strayEnd > cell.end)
        pieces
          .take()
          .set(Kind.Strays, cell.end, this.momentsOf(cell.end, cell.strayEnd), cell.own, cell.spacing, cell.noise);
      cell.endPiece = pieces.count;
      for (let at = cell.firstPiece; at < cell.endPiece; at++)
        if (isDoubtful(pieces.at(at), cell, this.cells.points, typical.spacing)) pieces.at(at).kind = Kind.Strays;
    }
  }

  private momentsOf(first: i32, end: i32): Moments {
    return this.moments.take().ofRun(this.cells.points, first, end);
  }

  private splitCell(cell: Cell, typical: Typical, sparsest: f64): void {
    const choice = this.choice;
    this.sparsest = sparsest;
    for (let index = 0; index < cell.neighbours.count; index++) {
      const other = cell.neighbours.at(index);
      if (other.isFlat) this.sparsest = greater(this.sparsest, 2 * other.spacing);
    }
    const spacing = lesser(cell.spacing, this.sparsest);
    const isSuspect = !cell.isFlat && cell.noise > SUSPECT * typical.noise;
    choice.begin(cell, cell.spacing > 2 * typical.spacing);
    if (isSuspect) choice.chooseFor(cell, typical.noise, spacing);
    if (!isSuspect || 4 * choice.left > cell.size) choice.chooseFor(cell, cell.noise, spacing);
    if (this.isBetterWhole(cell, 4 * choice.left > cell.size)) {
      const noise = lesser(cell.local.residual, 1.3 * cell.own.residual);
      if (cell.size > MAX_ROUGH_POINTS) this.addLeftovers(cell.first, cell.moments);
      else this.pieces.take().set(Kind.Rough, cell.first, cell.moments, cell.local, cell.spacing, noise);
      return;
    }
    if (choice.left > 0 && choice.left < LEAST_BLOB_POINTS) choice.adoptLeftovers(cell, 0.2);

    let first = cell.first;
    for (let label = 0; label < choice.chosen.count; label++) {
      const end = this.gather(cell.first, cell.end, first, label);
      const chosen = choice.chosen.at(label);
      if (end > first)
        this.pieces
          .take()
          .set(Kind.Flat, first, this.momentsOf(first, end), chosen.plane, chosen.spacing, chosen.noise);
      first = end;
    }
    if (first < cell.end) this.addLeftovers(first, this.momentsOf(first, cell.end));
  }

  /** Whether the cell is on a surface that is curved, or merely rougher than its neighbours. */
  private isBetterWhole(cell: Cell, areManyLeft: bool): bool {
    const local = cell.local;
    const isCoherent = local.isSheet(local.count > 3 * CELL_POINTS ? THICKEST : 0.2 * THIN);
    if (cell.isFlat || !local.isSheet(THICKEST) || (cell.spacing > this.sparsest && !isCoherent)) return false;
    const cost = scatterOf(cell);
    return areManyLeft
      ? cost < squared(2 * cell.own.residual)
      : this.choice.meanCost() > WORSE * cost + squared(NEGLIGIBLE * cell.spacing);
  }

  private addLeftovers(first: i32, moments: Moments): void {
    if (moments.count > MAX_ROUGH_POINTS) {
      const middle = this.halve(first, moments);
      const end = first + i32(moments.count);
      if (middle > first && middle < end) {
        this.addLeftovers(first, this.momentsOf(first, middle));
        this.addLeftovers(middle, this.momentsOf(middle, end));
        return;
      }
    }
    const plane = this.planes.take().fit(moments);
    const spacing = plane.spacingOrStep;
    const isDense = plane.count >= LEAST_BLOB_POINTS && spacing <= this.sparsest;
    const kind = plane.isSheet(isDense ? THIN : 0.2 * THIN) ? Kind.Rough : isDense ? Kind.Blob : Kind.Strays;
    this.pieces.take().set(kind, first, moments, plane, kind === Kind.Strays ? 0 : spacing, plane.residual);
  }

  /** Parts a run at its mean, across its greatest spread, and returns where the second half starts. */
  private halve(first: i32, moments: Moments): i32 {
    const count = i32(moments.count);
    const x = moments.covariance(1, 0, 0, 1, 0, 0);
    const y = moments.covariance(0, 1, 0, 0, 1, 0);
    const z = moments.covariance(0, 0, 1, 0, 0, 1);
    const axis = x >= y && x >= z ? 0 : y >= z ? 1 : 2;
    const mean = (axis === 0 ? moments.x : axis === 1 ? moments.y : moments.z) / moments.count;
    for (let point = 0; point < count; point++)
      this.choice.labels[point] =
        i32(load<f32>(this.cells.points + POINT_BYTES * (first + point) + 4 * axis) < mean) - 1;
    return this.gather(first, first + count, first, 0);
  }

  /** Moves a run's points with one label to the places from `from` on, and returns where they end. */
  private gather(first: i32, end: i32, from: i32, label: i32): i32 {
    const labels = this.choice.labels;
    const points = this.cells.points;
    let to = from;
    // Any other point is swapped too, with one of its own sort, since a branch would be unpredictable.
    for (let point = from; point < end; point++) {
      const own = labels[point - first];
      labels[point - first] = labels[to - first];
      labels[to - first] = own;
      swapPoints(points, point, to);
      to += i32(own === label);
    }
    return to;
  }
}

function isAmidPlane(cell: Cell): bool {
  for (let index = 0; index < cell.neighbours.count; index++) {
    const other = cell.neighbours.at(index);
    if (!other.isFlat || Math.abs(cell.plane.cosineTo(other.plane)) < 0.95) return false;
  }
  return true;
}
