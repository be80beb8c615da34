import { Reusable } from '../../../geometry/cloud/reusable.ts';
import {
  CELL_POINTS,
  type Cell,
  MAX_CELL_POINTS,
  MAX_NEIGHBOURS,
  NEGLIGIBLE,
  type SurfelCells,
  THIN,
} from './cells.ts';
import { LEAST_FLAT_POINTS } from './moments.ts';

const ROUNDS = 2;
/** A cell this much sparser than a neighbour may be a slice of that neighbour's noise. */
const SPARSER = 1.5;
/** A cell takes points from no farther than this many times its reach. */
const FARTHEST = 1.3;
/** A point farther than this many reaches from its cell's middle is a stray. */
const OUTLYING = 1.45;
/** A flat cell takes only points within this many residuals of its plane. */
const BAND = 5;
/** Each target's centre, squared reach, head start, normal and band. */
const TARGET_WORDS = 9;

/**
 * A k-d tree's cuts shave thin slices off noisy walls, and join parts that lie far apart. Lloyd's iteration (1982) mends
 * that: the points of each doubtful cell go to the nearest cell around.
 */
export class Relaxation {
  private readonly owners = new Reusable(Int32Array);
  private readonly points = new Reusable(Float32Array);
  private readonly sources = new Reusable(Int32Array);
  private readonly doubtful: Cell[] = [];
  private readonly targets: Cell[] = [];
  private readonly values = new Float64Array(TARGET_WORDS * (MAX_NEIGHBOURS + 1));

  constructor(private readonly cells: SurfelCells) {}

  run(): void {
    const { cells, doubtful } = this;
    const { items, count } = cells.list;
    const owners = this.owners.take(cells.sources.length);
    doubtful.length = 0;
    for (let index = 0; index < count; index++) {
      const cell = items[index];
      cell.isSound = isSound(cell);
      if (cell.isSound) continue;
      doubtful.push(cell);
      owners.fill(index, cell.first, cell.end);
    }
    if (doubtful.length === 0) return;
    for (let round = 0; round < ROUNDS; round++) {
      for (const cell of doubtful) this.reassign(cell, owners, round > 0);
      for (let index = 0; index < count; index++) {
        const cell = items[index];
        if ((cell.isChanged || !cell.isSound) && cell.moments.count > 0) cells.refit(cell);
        cell.isChanged = false;
      }
    }
    this.regroup(owners);
    for (const cell of doubtful) this.trim(cell);
    cells.prune();
  }

  /** Moves the points that the cell began with, whoever has them now. */
  private reassign(cell: Cell, owners: Int32Array, dropsSmall: boolean): void {
    const { targets, values } = this;
    const { points, list } = this.cells;
    let end = 0;
    for (let index = -1; index < cell.neighbourCount; index++) {
      const other = index < 0 ? cell : cell.neighbours[index];
      const { own } = other;
      if (other.moments.count === 0 || (dropsSmall && own.count < LEAST_FLAT_POINTS)) continue;
      targets[end / TARGET_WORDS] = other;
      values[end++] = own.x;
      values[end++] = own.y;
      values[end++] = own.z;
      values[end++] = (FARTHEST * other.reach) ** 2;
      // A large cell is as near as a small one at its rim would be.
      values[end++] = 0.45 * other.reach ** 2 * Math.max(0, 1 - CELL_POINTS / own.count) * +other.isSound;
      values[end++] = own.nx;
      values[end++] = own.ny;
      values[end++] = own.nz;
      values[end++] = other.isSound ? BAND * own.residual + NEGLIGIBLE * own.spacing : Infinity;
    }
    for (let point = cell.first; point < cell.end; point++) {
      const px = points[3 * point];
      const py = points[3 * point + 1];
      const pz = points[3 * point + 2];
      let nearest = -1;
      let least = Infinity;
      for (let at = 0; at < end; at += TARGET_WORDS) {
        const x = px - values[at];
        const y = py - values[at + 1];
        const z = pz - values[at + 2];
        const squared = x * x + y * y + z * z;
        if (squared - values[at + 4] >= least || squared > values[at + 3]) continue;
        if (Math.abs(x * values[at + 5] + y * values[at + 6] + z * values[at + 7]) > values[at + 8]) continue;
        least = squared - values[at + 4];
        nearest = at;
      }
      if (nearest < 0) continue;
      const [from, to] = [list.items[owners[point]], targets[nearest / TARGET_WORDS]];
      if (from === to || to.moments.count >= MAX_CELL_POINTS) continue;
      from.moments.addPoint(px, py, pz, -1);
      to.moments.addPoint(px, py, pz, 1);
      from.isChanged = to.isChanged = true;
      owners[point] = to.index;
    }
  }

  /** Moves the points that lie far outside the rest to past the cell's end. */
  private trim(cell: Cell): void {
    const { cells } = this;
    const { points } = cells;
    for (let before = Infinity; cell.end < before && cell.end - cell.first >= LEAST_FLAT_POINTS; ) {
      before = cell.end;
      const farthest = (OUTLYING * cell.reach) ** 2;
      for (let point = cell.end - 1; point >= cell.first; point--) {
        const at = 3 * point;
        if (cell.own.squaredDistanceTo(points[at], points[at + 1], points[at + 2]) > farthest)
          cells.swap(point, --cell.end);
      }
      if (cell.end === before) return;
      cell.moments.clear().addRun(points, cell.first, cell.end);
      cells.refit(cell);
    }
  }

  /** Puts each cell's points together again. */
  private regroup(owners: Int32Array): void {
    const { cells } = this;
    const { items, count } = cells.list;
    const [points, sources] = [this.points.take(cells.points.length), this.sources.take(cells.sources.length)];
    const [oldPoints, oldSources] = [cells.points, cells.sources];
    const next = new Int32Array(count);
    for (let index = 1; index < count; index++) next[index] = next[index - 1] + items[index - 1].moments.count;
    for (let index = 0; index < count; index++) {
      const { first, end, isSound } = items[index];
      for (let from = first; from < end; from++) {
        const to = next[isSound ? index : owners[from]]++;
        sources[to] = oldSources[from];
        points[3 * to] = oldPoints[3 * from];
        points[3 * to + 1] = oldPoints[3 * from + 1];
        points[3 * to + 2] = oldPoints[3 * from + 2];
      }
    }
    for (let index = 0; index < count; index++) {
      items[index].first = index > 0 ? next[index - 1] : 0;
      items[index].end = items[index].strayEnd = next[index];
    }
    cells.points = points;
    cells.sources = sources;
  }
}

function isSound({ own, neighbours, neighbourCount }: Cell): boolean {
  if (!own.isSheet(own.count > 1.5 * CELL_POINTS ? THIN : 0.5 * THIN)) return false;
  const least = own.spacing / SPARSER;
  for (let index = 0; index < neighbourCount; index++) {
    const other = neighbours[index].own;
    if (other.count >= 2 * LEAST_FLAT_POINTS && other.spacing < least && !other.isLine) return false;
  }
  return true;
}
