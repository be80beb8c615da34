// Finds the cells that lie on one plane, and steadies each such plane with the neighbours that continue it.
import { greater, lesser } from '../../../parallel/lanes.as.ts';
import { CELL_POINTS, Cell, NEGLIGIBLE, THIN } from './cell.as.ts';
import { SurfelCells } from './cells.as.ts';
import { List } from './lists.as.ts';
import { LEAST_FLAT_POINTS, Moments } from './moments.as.ts';
import { pointAt, squared } from './points.as.ts';

/** The least residual of some neighbouring cells falls short of the noise by about this factor. */
const LEAST_TO_NOISE = 1.35;
/** A neighbourhood that is this much rougher than the smoother quarter of its chunk may be all creases. */
export const SUSPECT = 4;
/** Where the points are this much sparser, they may be as much noisier. */
const SPARSER = 1.5;
const CHUNK_SAMPLES = 128;

/** What is usual in a chunk. */
export class Typical {
  noise: f64 = 0;
  spacing: f64 = 0;
}

export class FlatCells {
  readonly typical: Typical = new Typical();
  private readonly sum: Moments = new Moments();
  private readonly bridges: List<Cell> = new List<Cell>();
  private readonly residuals: List<f64> = new List<f64>();
  private readonly spacings: List<f64> = new List<f64>();

  constructor(private readonly cells: SurfelCells) {}

  /** Sets `typical`, and every cell's `support`, `local`, `noise`, `spacing`, `isFlat` and `plane`. */
  find(): void {
    const list = this.cells.list;
    const count = list.count;
    for (let index = 0; index < count; index++) list.at(index).spacing = list.at(index).own.spacingOrStep;
    for (let index = 0; index < count; index++) widen(list.at(index));
    for (let index = 0; index < count; index++) {
      const cell = list.at(index);
      if ((cell.own.isLine || cell.own.count < LEAST_FLAT_POINTS) && cell.local.isSheet(THIN))
        cell.spacing = cell.local.spacing;
    }
    this.findTypical();
    for (let index = 0; index < count; index++) judge(list.at(index), this.typical);
    for (let index = 0; index < count; index++) if (list.at(index).isFlat) this.grow(list.at(index));
    this.bridges.count = 0;
    for (let index = 0; index < count; index++)
      if (list.at(index).isFlat && this.isBridge(list.at(index))) this.bridges.add(list.at(index));
    for (let index = 0; index < this.bridges.count; index++) this.bridges.at(index).isFlat = false;
  }

  /** From the cells of evenly spread points, so that a large cell counts for more. */
  private findTypical(): void {
    const list = this.cells.list;
    this.residuals.count = this.spacings.count = 0;
    let next: f64 = 0;
    for (let index = 0; index < list.count; index++) {
      const cell = list.at(index);
      for (; next < cell.end; next += f64(this.cells.pointCount) / CHUNK_SAMPLES) {
        if (cell.own.count < LEAST_FLAT_POINTS) continue;
        addInOrder(this.residuals, cell.own.residual);
        addInOrder(this.spacings, cell.spacing);
      }
    }
    const count = this.spacings.count;
    this.typical.noise = count > 0 ? this.residuals.at(count / 4) : 0;
    this.typical.spacing = count > 0 ? this.spacings.at(count / 2) : 0;
  }

  /** Whether a plane of few points only joins larger ones, as one through a scan line of each of two sheets does. */
  private isBridge(cell: Cell): bool {
    const plane = cell.plane;
    if (plane.count > 4 * CELL_POINTS) return false;
    const band = 2 * cell.noise + NEGLIGIBLE * cell.spacing;
    for (let point = cell.first; point < cell.end; point++) {
      let isTaken = false;
      for (let index = 0; index < cell.neighbours.count && !isTaken; index++) {
        const other = cell.neighbours.at(index);
        if (!other.isFlat || other.plane.count < 2 * plane.count || Math.abs(other.plane.cosineTo(plane)) > 0.98)
          continue;
        isTaken = Math.abs(other.plane.heightOfPoint(pointAt(this.cells.points, point))) < band;
      }
      if (!isTaken) return false;
    }
    return true;
  }

  private grow(cell: Cell): void {
    const local = cell.local;
    const plane = cell.plane;
    const noise = greater(cell.noise, local.residual) + 0.5 * NEGLIGIBLE * cell.spacing;
    const ownLooseness = 1 / (squared(local.narrow) * local.count);
    this.sum.copy(cell.support);
    for (let index = 0; index < cell.neighbours.count; index++) {
      const neighbour = cell.neighbours.at(index);
      if (!neighbour.isFlat) continue;
      const other = neighbour.local;
      const cosine = local.cosineTo(other);
      const looseness = ownLooseness + 1 / (squared(other.narrow) * other.count);
      if (1 - cosine * cosine > lesser(0.3, 18 * noise * noise * looseness)) continue;
      const fall = copysign(1.0, cosine) * other.heightOfMean(local);
      if (Math.abs(local.heightOfMean(other) - fall) < 2 * noise) this.sum.add(neighbour.support);
    }
    plane.fit(this.sum);
    // On a curve the neighbours may tilt the plane, or lie to one side of it, by more than chance would.
    const variance = (noise * noise) / local.count;
    const tilt = cell.support.varianceAlong(plane) - (squared(local.residual) * (local.count - 3)) / local.count;
    if (tilt > 14 * variance) plane.copy(local);
    else if (squared(plane.heightOfMean(local)) > 9 * variance) plane.moveTo(local);
  }
}

function addInOrder(list: List<f64>, value: f64): void {
  let at = list.count;
  list.add(value);
  for (; at > 0 && list.at(at - 1) > value; at--) list.items[at] = list.at(at - 1);
  list.items[at] = value;
}

/** The neighbourhood grows with the noise: a cell that is too thick or too narrow for a plane takes in its neighbours. */
function widen(cell: Cell): void {
  cell.support.copy(cell.moments);
  if (cell.own.isSheet(THIN)) {
    cell.local.copy(cell.own);
    return;
  }
  for (let index = 0; index < cell.neighbours.count; index++) {
    const other = cell.neighbours.at(index);
    // The wide spread of a sparser neighbour would outweigh all the rest.
    const density =
      cell.own.count < LEAST_FLAT_POINTS ? 1 : lesser(1, squared((SPARSER * cell.spacing) / other.spacing));
    cell.support.add(other.moments, density * density * lesser(1, f64(CELL_POINTS) / other.moments.count));
  }
  cell.local.fit(cell.support);
}

function judge(cell: Cell, typical: Typical): void {
  const local = cell.local;
  let noise = cell.own.count < LEAST_FLAT_POINTS ? local.residual : noiseOf(cell);
  for (let index = 0; index < cell.neighbours.count; index++) {
    const other = cell.neighbours.at(index);
    if (other.own.count < 2 * LEAST_FLAT_POINTS || other.own.isLine) continue;
    noise = lesser(noise, noiseOf(other) * (cell.spacing > SPARSER * other.spacing ? cell.spacing / other.spacing : 1));
  }
  cell.noise = noise;
  const isSuspect = noise > SUSPECT * typical.noise && local.count < 4 * CELL_POINTS;
  const allowed = (isSuspect ? typical.noise : noise) * (1.05 + 1.7 / Math.sqrt(local.count));
  cell.isFlat =
    local.isSheet(1.2 * THIN) &&
    local.residual <= allowed + NEGLIGIBLE * cell.spacing &&
    // Strays do not lie on the plane that their neighbours outvote them for.
    (local.count === cell.own.count || scatterOf(cell) < squared(2 * local.residual + NEGLIGIBLE * local.spacing));
}

function noiseOf(cell: Cell): f64 {
  return lesser(LEAST_TO_NOISE * cell.own.residual, (1 + 1.3 / Math.sqrt(cell.local.count)) * cell.local.residual);
}

/** The mean squared distance of a cell's own points from its local plane. */
export function scatterOf(cell: Cell): f64 {
  return cell.moments.varianceAlong(cell.local) + squared(cell.local.heightOfMean(cell.own));
}
