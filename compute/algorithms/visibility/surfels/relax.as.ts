import { dot3, greater, lows, splat, sub } from '../../../parallel/lanes.as.ts';
import { CELL_POINTS, Cell, MAX_CELL_POINTS, MAX_NEIGHBOURS, NEGLIGIBLE, THIN } from './cell.as.ts';
import { SurfelCells } from './cells.as.ts';
import { List } from './lists.as.ts';
import { LEAST_FLAT_POINTS } from './moments.as.ts';
import { fourOf, LocalPoints, lanesAt, pointAt, squared, storeAt, storeFour, swapPoints } from './points.as.ts';
import { MAX_FITTED_POINTS } from './sizes.ts';

const ROUNDS = 2;
/** A cell this much sparser than a neighbour may be a slice of that neighbour's noise. */
const SPARSER = 1.5;
/** A cell takes points from no farther than this many times its reach. */
const FARTHEST = 1.3;
/** A point farther than this many reaches from its cell's middle is a stray. */
const OUTLYING = 1.45;
/** A flat cell takes only points within this many residuals of its plane. */
const BAND = 5;
/** A target's index rides in these last bits of a distance, so that one minimum finds both. */
const INDEX_BITS = 2 * MAX_NEIGHBOURS - 1;

/**
 * A k-d tree's cuts shave thin slices off noisy walls, and join parts that lie far apart. Lloyd's iteration (1982) mends
 * that: the points of each doubtful cell go to the nearest cell around.
 */
export class Relaxation {
  private readonly owners: StaticArray<Cell> = new StaticArray<Cell>(MAX_FITTED_POINTS);
  private readonly doubtful: List<Cell> = new List<Cell>();
  private readonly local: LocalPoints = new LocalPoints(MAX_CELL_POINTS);
  /** Each point's least distance so far, with its target's index. */
  private readonly nearest: StaticArray<f32> = new StaticArray<f32>(MAX_CELL_POINTS + 4);

  constructor(private readonly cells: SurfelCells) {}

  /** Whether any cell was doubtful. */
  run(): bool {
    const list = this.cells.list;
    const doubtful = this.doubtful;
    doubtful.count = 0;
    for (let index = 0; index < list.count; index++) {
      const cell = list.at(index);
      cell.isSound = isSound(cell);
      if (cell.isSound) continue;
      doubtful.add(cell);
      for (let point = cell.first; point < cell.end; point++) this.owners[point] = cell;
    }
    if (doubtful.count === 0) return false;
    for (let round = 0; round < ROUNDS; round++) {
      for (let index = 0; index < doubtful.count; index++) this.reassign(doubtful.at(index), round > 0);
      for (let index = 0; index < list.count; index++) {
        const cell = list.at(index);
        if ((cell.isChanged || !cell.isSound) && cell.moments.count > 0) cell.refit();
        cell.isChanged = false;
      }
    }
    this.regroup();
    for (let index = 0; index < doubtful.count; index++) this.trim(doubtful.at(index));
    return true;
  }

  /** Moves the points that the cell began with, whoever has them now. */
  private reassign(cell: Cell, dropsSmall: bool): void {
    const points = this.cells.points;
    const nearest = this.nearest;
    this.local.take(points, cell.first, cell.end, cell.own.x, cell.own.y, cell.own.z);
    for (let at = 0; at < cell.size; at += 4) storeFour(nearest, at, splat(Infinity));
    for (let index = -1; index < cell.neighbours.count; index++) {
      const other = cell.neighbour(index);
      if (other.moments.count > 0 && !(dropsSmall && other.own.count < LEAST_FLAT_POINTS)) this.offer(other, index + 1);
    }
    for (let at = 0; at < cell.size; at++) {
      if (nearest[at] === Infinity) continue;
      const from = this.owners[cell.first + at];
      const to = cell.neighbour((reinterpret<i32>(nearest[at]) & INDEX_BITS) - 1);
      if (from === to || to.moments.count >= MAX_CELL_POINTS) continue;
      const point = pointAt(points, cell.first + at);
      from.moments.addPoint(point.x, point.y, point.z, -1);
      to.moments.addPoint(point.x, point.y, point.z, 1);
      from.isChanged = to.isChanged = true;
      this.owners[cell.first + at] = to;
    }
  }

  private offer(target: Cell, index: i32): void {
    const local = this.local;
    const nearest = this.nearest;
    const own = target.own;
    const centreX = splat(f32(own.x - local.x));
    const centreY = splat(f32(own.y - local.y));
    const centreZ = splat(f32(own.z - local.z));
    const nx = splat(f32(own.nx));
    const ny = splat(f32(own.ny));
    const nz = splat(f32(own.nz));
    const farthest = splat(f32(squared(FARTHEST * target.reach)));
    // A large cell is as near as a small one at its rim would be.
    const rim = 0.45 * squared(target.reach) * greater(0, 1 - f64(CELL_POINTS) / own.count);
    const headStart = splat(target.isSound ? f32(rim) : 0);
    const band = splat(target.isSound ? f32(BAND * own.residual + NEGLIGIBLE * own.spacing) : Infinity);
    const xs = local.xs;
    const ys = local.ys;
    const zs = local.zs;
    for (let at = 0, count = local.count; at < count; at += 4) {
      const x = sub(fourOf(xs, at), centreX);
      const y = sub(fourOf(ys, at), centreY);
      const z = sub(fourOf(zs, at), centreZ);
      const distance = dot3(x, y, z, x, y, z);
      // All ones is a NaN, which never wins.
      const isBarred = v128.or(f32x4.gt(distance, farthest), f32x4.gt(f32x4.abs(dot3(x, y, z, nx, ny, nz)), band));
      const key = v128.or(v128.andnot(sub(distance, headStart), i32x4.splat(INDEX_BITS)), i32x4.splat(index));
      storeFour(nearest, at, lows(fourOf(nearest, at), v128.or(key, isBarred)));
    }
  }

  /** Moves the points that lie far outside the rest to past the cell's end. */
  private trim(cell: Cell): void {
    const points = this.cells.points;
    while (cell.size >= LEAST_FLAT_POINTS) {
      const before = cell.end;
      const farthest = squared(OUTLYING * cell.reach);
      for (let index = cell.end - 1; index >= cell.first; index--) {
        const point = pointAt(points, index);
        if (cell.own.squaredDistanceTo(point.x, point.y, point.z) > farthest) swapPoints(points, index, --cell.end);
      }
      if (cell.end === before) return;
      cell.moments.ofRun(points, cell.first, cell.end);
      cell.refit();
    }
  }

  /** Puts each cell's points together again. */
  private regroup(): void {
    const cells = this.cells;
    const list = cells.list;
    const from = cells.points;
    const to = cells.spare;
    for (let index = 0, next = 0; index < list.count; index++) {
      list.at(index).next = next;
      next += i32(list.at(index).moments.count);
    }
    for (let index = 0; index < list.count; index++) {
      const cell = list.at(index);
      if (cell.isSound) {
        for (let at = 0, size = cell.size, next = cell.next; at < size; at++)
          storeAt(to, next + at, lanesAt(from, cell.first + at));
        cell.next += cell.size;
      } else
        for (let point = cell.first; point < cell.end; point++)
          storeAt(to, this.owners[point].next++, lanesAt(from, point));
    }
    for (let index = 0; index < list.count; index++) {
      const cell = list.at(index);
      cell.first = index > 0 ? list.at(index - 1).next : 0;
      cell.end = cell.strayEnd = cell.next;
    }
    cells.points = to;
    cells.spare = from;
  }
}

function isSound(cell: Cell): bool {
  const own = cell.own;
  if (!own.isSheet(own.count > 1.5 * CELL_POINTS ? THIN : 0.5 * THIN)) return false;
  const least = own.spacing / SPARSER;
  for (let index = 0; index < cell.neighbours.count; index++) {
    const other = cell.neighbours.at(index).own;
    if (other.count >= 2 * LEAST_FLAT_POINTS && other.spacing < least && !other.isLine) return false;
  }
  return true;
}
