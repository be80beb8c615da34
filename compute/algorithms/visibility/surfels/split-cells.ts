// Turns cells into pieces. A flat cell is one piece; a cell on a crease is split among the planes that meet there.
import { CELL_POINTS, type Cell, NEGLIGIBLE, type SurfelCells, THIN } from './cells.ts';
import { isDoubtful, SPARSE } from './doubt.ts';
import { SUSPECT, scatterOf, type Typical } from './flat-cells.ts';
import { Moments, Plane, Recycled } from './moments.ts';
import { SurfelPiece } from './pieces.ts';
import { PlaneChoice } from './plane-choice.ts';
import { WireTest } from './wires.ts';

/** Points on no plane hide what is behind them only if there are this many, at most so much sparser than is typical. */
const [LEAST_BLOB_POINTS, SPARSEST_BLOB] = [6, 4];
/** Noise of this fraction of the spacing can hide the rim of another surface in a flat cell. */
const NOISY = 0.08;
/** Points whose residual is over this fraction of their narrower spread have no trend. */
const THICKEST = 0.55;
/** Borrowed planes are refused if they fit this many times worse than the cell's trend does. */
const WORSE = 1.7;
/** More points than this, on no plane, are halved. */
const MAX_ROUGH_POINTS = 96;

export class CellSplitter {
  readonly pieces = new Recycled(() => new SurfelPiece());
  private readonly planes = new Recycled(() => new Plane());
  private readonly moments = new Recycled(() => new Moments());
  private readonly choice: PlaneChoice;
  private readonly wires: WireTest;
  /** For the current cell. */
  private sparsest = 0.5;

  constructor(private readonly cells: SurfelCells) {
    this.choice = new PlaneChoice(cells, this.planes);
    this.wires = new WireTest(cells);
  }

  /** `maxSpacing` is that of the sparsest points that are not strays. */
  split(typical: Typical, maxSpacing: number): void {
    const { items, count } = this.cells.list;
    this.pieces.count = this.planes.count = this.moments.count = 0;
    const sparsest = Math.min(maxSpacing, SPARSEST_BLOB * typical.spacing);
    const mayBeWires = ({ spacing, own }: Cell): boolean => spacing > SPARSE * typical.spacing || own.isLine;
    const wires = this.wires.find(items.slice(0, count).filter(mayBeWires));
    for (let index = 0; index < count; index++) {
      const cell = items[index];
      cell.firstPiece = this.pieces.count;
      if (wires.size > 0 && wires.has(cell)) this.pieces.take().set('strays', cell.first, cell.moments, cell.own, cell);
      else if (cell.isFlat && (cell.local.residual < NOISY * cell.spacing || isAmidPlane(cell)))
        this.pieces.take().set('flat', cell.first, cell.moments, cell.plane, cell);
      else this.splitCell(cell, typical, sparsest);
      if (cell.strayEnd > cell.end) {
        const moments = this.moments.take().clear().addRun(this.cells.points, cell.end, cell.strayEnd);
        this.pieces.take().set('strays', cell.end, moments, cell.own, cell);
      }
      cell.endPiece = this.pieces.count;
      for (let at = cell.firstPiece; at < cell.endPiece; at++) {
        const piece = this.pieces.items[at];
        if (isDoubtful(piece, cell, this.cells.points, typical.spacing)) piece.kind = 'strays';
      }
    }
  }

  private splitCell(cell: Cell, typical: Typical, sparsest: number): void {
    const { choice } = this;
    this.sparsest = sparsest;
    for (let index = 0; index < cell.neighbourCount; index++)
      if (cell.neighbours[index].isFlat) this.sparsest = Math.max(this.sparsest, 2 * cell.neighbours[index].spacing);
    const many = 0.25 * (cell.end - cell.first);
    const spacing = Math.min(cell.spacing, this.sparsest);
    const isSuspect = !cell.isFlat && cell.noise > SUSPECT * typical.noise;
    choice.isSparse = cell.spacing > 2 * typical.spacing;
    if (isSuspect) choice.chooseFor(cell, typical.noise, spacing);
    if (!isSuspect || choice.left > many) choice.chooseFor(cell, cell.noise, spacing);
    const isWhole = this.isBetterWhole(cell, choice.left > many);
    if (isWhole && cell.end - cell.first > MAX_ROUGH_POINTS) {
      this.addLeftovers(cell.first, cell.moments);
      return;
    }
    if (isWhole) {
      const scale = { spacing: cell.spacing, noise: Math.min(cell.local.residual, 1.3 * cell.own.residual) };
      this.pieces.take().set('rough', cell.first, cell.moments, cell.local, scale);
      return;
    }
    if (choice.left > 0 && choice.left < LEAST_BLOB_POINTS) choice.adoptLeftovers(cell, 0.2);

    const { chosen } = choice;
    let first = cell.first;
    for (let label = 0; label <= chosen.count; label++) {
      const end = this.gather(cell, first, label < chosen.count ? label : -1);
      if (end === first) continue;
      const moments = this.moments.take().clear().addRun(this.cells.points, first, end);
      if (label < chosen.count)
        this.pieces.take().set('flat', first, moments, chosen.items[label].plane, chosen.items[label]);
      else this.addLeftovers(first, moments);
      first = end;
    }
  }

  /** Whether the cell is on a surface that is curved, or merely rougher than its neighbours. */
  private isBetterWhole(cell: Cell, areManyLeft: boolean): boolean {
    const { local, own } = cell;
    const isCoherent = local.isSheet(local.count > 3 * CELL_POINTS ? THICKEST : 0.2 * THIN);
    if (cell.isFlat || !local.isSheet(THICKEST) || (cell.spacing > this.sparsest && !isCoherent)) return false;
    const cost = scatterOf(cell);
    return areManyLeft
      ? cost < (2 * own.residual) ** 2
      : this.choice.meanCostOf(cell) > WORSE * cost + (NEGLIGIBLE * cell.spacing) ** 2;
  }

  private addLeftovers(first: number, moments: Moments): void {
    if (moments.count > MAX_ROUGH_POINTS) {
      const [middle, end] = [this.halve(first, moments), first + moments.count];
      if (middle > first && middle < end) {
        this.addLeftovers(first, this.moments.take().clear().addRun(this.cells.points, first, middle));
        this.addLeftovers(middle, this.moments.take().clear().addRun(this.cells.points, middle, end));
        return;
      }
    }
    const plane = this.planes.take().fit(moments, this.cells.solver);
    const spacing = plane.spacingOrStep;
    const isDense = plane.count >= LEAST_BLOB_POINTS && spacing <= this.sparsest;
    const kind = plane.isSheet(isDense ? THIN : 0.2 * THIN) ? 'rough' : isDense ? 'blob' : 'strays';
    this.pieces
      .take()
      .set(kind, first, moments, plane, { spacing: kind === 'strays' ? 0 : spacing, noise: plane.residual });
  }

  /** Parts a run at its mean, across its greatest spread, and returns where the second half starts. */
  private halve(first: number, moments: Moments): number {
    const { count, x, y, z, xx, yy, zz } = moments;
    const spreads = [xx - (x * x) / count, yy - (y * y) / count, zz - (z * z) / count];
    const axis = spreads.indexOf(Math.max(...spreads));
    const mean = [x, y, z][axis] / count;
    for (let point = 0; point < count; point++)
      this.choice.labels[point] = +(this.cells.points[3 * (first + point) + axis] < mean) - 1;
    return this.gather({ first, end: first + count }, first, 0);
  }

  /** Moves the cell's points with one label to the places from `from` on, and returns where they end. */
  private gather({ first, end }: Pick<Cell, 'first' | 'end'>, from: number, label: number): number {
    const { labels } = this.choice;
    let to = from;
    for (let point = from; point < end; point++) {
      if (labels[point - first] !== label) continue;
      labels[point - first] = labels[to - first];
      this.cells.swap(point, to++);
    }
    return to;
  }
}

function isAmidPlane({ plane, neighbours, neighbourCount }: Cell): boolean {
  for (let index = 0; index < neighbourCount; index++)
    if (!neighbours[index].isFlat || Math.abs(plane.cosineTo(neighbours[index].plane)) < 0.95) return false;
  return true;
}
