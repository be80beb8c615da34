// Which cells are neighbours.
import { add, greater, lows, mad, mul, splat, sub } from '../../../parallel/lanes.as.ts';
import { CELL_POINTS, Cell, MAX_NEIGHBOURS, reachOf, THIN } from './cell.as.ts';
import { SurfelCells } from './cells.as.ts';
import { fourOf, pointAt, squared, storeFour } from './points.as.ts';
import { MAX_FITTED_POINTS } from './sizes.ts';

/** Cells come in the tree's order, so a run of this many is compact, and its box rules it out for most others. */
const RUN = 16;

export class CellLinks {
  private readonly xs: StaticArray<f32> = new StaticArray<f32>(MAX_FITTED_POINTS + RUN);
  private readonly ys: StaticArray<f32> = new StaticArray<f32>(MAX_FITTED_POINTS + RUN);
  private readonly zs: StaticArray<f32> = new StaticArray<f32>(MAX_FITTED_POINTS + RUN);
  private readonly reaches: StaticArray<f32> = new StaticArray<f32>(MAX_FITTED_POINTS + RUN);
  /** Each run's least corner, and its greatest negated, in four lanes each. */
  private readonly boxes: StaticArray<f32> = new StaticArray<f32>((8 * MAX_FITTED_POINTS) / RUN + 8);

  constructor(private readonly cells: SurfelCells) {}

  /** Two cells are neighbours if their reaches overlap. */
  link(): void {
    const list = this.cells.list;
    const boxes = this.boxes;
    for (let index = 0; index < list.count; index++) this.place(index, list.at(index));
    for (let index = list.count; index < list.count + RUN; index++) this.xs[index] = NaN;
    for (let index = 0; index < list.count; index++) {
      const centre = f32x4(this.xs[index], this.ys[index], this.zs[index], 0);
      const most = add(centre, splat(this.reaches[index]));
      const leastNegated = sub(splat(this.reaches[index]), centre);
      for (let run = index / RUN; RUN * run < list.count; run++) {
        const isApart = v128.or(
          f32x4.gt(fourOf(boxes, 8 * run), most),
          f32x4.gt(fourOf(boxes, 8 * run + 4), leastNegated),
        );
        if (!v128.any_true(isApart)) this.linkToRun(index, RUN * run);
      }
    }
  }

  /** Drops the cells that have lost their points, and the links between those that no longer touch. */
  prune(): void {
    const list = this.cells.list;
    let kept = 0;
    for (let index = 0; index < list.count; index++) {
      const cell = list.at(index);
      if (cell.size === 0) continue;
      list.items[index] = list.at(kept);
      list.items[kept++] = cell;
      const own = cell.own;
      const neighbours = cell.neighbours;
      const count = neighbours.count;
      neighbours.count = 0;
      for (let at = 0; at < count; at++) {
        const other = neighbours.at(at);
        const least = own.count < CELL_POINTS ? 1.5 * greater(cell.reach, other.reach) : 0;
        const reach = greater(cell.reach + other.reach, least);
        if (other.size > 0 && other.own.squaredDistanceTo(own.x, own.y, own.z) <= squared(reach)) neighbours.add(other);
      }
    }
    list.count = kept;
  }

  private place(index: i32, cell: Cell): void {
    const own = cell.own;
    cell.reach = own.isSheet(0.5 * THIN) ? reachOf(own) : greater(reachOf(own), this.farthestOf(cell));
    cell.neighbours.count = 0;
    this.xs[index] = f32(own.x);
    this.ys[index] = f32(own.y);
    this.zs[index] = f32(own.z);
    this.reaches[index] = f32(cell.reach);
    const centre = f32x4(f32(own.x), f32(own.y), f32(own.z), 0);
    const least = sub(centre, splat(f32(cell.reach)));
    const mostNegated = f32x4.neg(add(centre, splat(f32(cell.reach))));
    const at = 8 * (index / RUN);
    const isFirst = index % RUN === 0;
    storeFour(this.boxes, at, isFirst ? least : lows(least, fourOf(this.boxes, at)));
    storeFour(this.boxes, at + 4, isFirst ? mostNegated : lows(mostNegated, fourOf(this.boxes, at + 4)));
  }

  private farthestOf(cell: Cell): f64 {
    let most: f64 = 0;
    for (let index = cell.first; index < cell.end; index++) {
      const point = pointAt(this.cells.points, index);
      most = greater(most, cell.own.squaredDistanceTo(point.x, point.y, point.z));
    }
    return 0.85 * Math.sqrt(most);
  }

  /** Only to the cells after it, so that each pair is linked once. */
  private linkToRun(index: i32, first: i32): void {
    const list = this.cells.list;
    let touching = 0;
    for (let at = 0; at < RUN; at += 4) {
      const x = sub(fourOf(this.xs, first + at), splat(this.xs[index]));
      const y = sub(fourOf(this.ys, first + at), splat(this.ys[index]));
      const z = sub(fourOf(this.zs, first + at), splat(this.zs[index]));
      const reach = add(fourOf(this.reaches, first + at), splat(this.reaches[index]));
      touching |= i32x4.bitmask(f32x4.le(mad(x, x, mad(y, y, mul(z, z))), mul(reach, reach))) << at;
    }
    if (index >= first) touching &= -2 << (index - first);
    for (; touching !== 0; touching &= touching - 1) {
      const cell = list.at(index);
      const other = list.at(first + ctz(touching));
      if (cell.neighbours.count < MAX_NEIGHBOURS) cell.neighbours.add(other);
      if (other.neighbours.count < MAX_NEIGHBOURS) other.neighbours.add(cell);
    }
  }
}
