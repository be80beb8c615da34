import { add, lesser, mad, splat, sub } from '../../../parallel/lanes.as.ts';
import { CELL_POINTS, Cell, NEGLIGIBLE, THIN } from './cell.as.ts';
import { List } from './lists.as.ts';
import { LEAST_FLAT_POINTS, Moments, Plane } from './moments.as.ts';
import { lanesAt, lanesOfPoint, POINT_BYTES, pointAt, squared, storeAt } from './points.as.ts';
import { MAX_FITTED_POINTS } from './sizes.ts';

const MAX_MERGED_POINTS = 320;
const CUT_SAMPLES = 12;
/** Noise is the same at every scale. A node is flat if its residual is within this of its quarters', and of their least. */
const SAME_NOISE = 1.08;
const LEAST_NOISE = 1.4;
/** A node whose area is over this many times that of its leaves has a hole or a notch. */
const FILLED = 1.2;

/** What merging needs to know of a node of the tree. */
class Node {
  readonly moments: Moments = new Moments();
  /** The sum of squared residuals about the node's plane, and about those of its halves. */
  squares: f64 = 0;
  finerSquares: f64 = 0;
  /** The node's residual, and the lesser of its halves'. */
  residual: f64 = 0;
  finerResidual: f64 = 0;
  /** The sum over its leaves. */
  area: f64 = 0;
}

/** A chunk's points, cut into cells by a k-d tree of mean planes. A node that is flat and filled is one cell. */
export class SurfelCells {
  readonly list: List<Cell> = new List<Cell>();
  /** The points, cell after cell once they are cut. */
  points: usize = heap.alloc(POINT_BYTES * (MAX_FITTED_POINTS + 4));
  spare: usize = heap.alloc(POINT_BYTES * (MAX_FITTED_POINTS + 4));
  pointCount: i32 = 0;
  private truePlaces: usize = 0;
  private readonly nodes: List<Node> = new List<Node>();
  private readonly trial: Plane = new Plane();
  private cutAxis: i32 = 0;
  private cutAt: f32 = 0;

  /** If `truePlaces` is not zero, `points` are only keys to cut by, and then become the x, y, z triples that are there. */
  cut(pointCount: i32, truePlaces: usize): void {
    this.pointCount = pointCount;
    this.truePlaces = truePlaces;
    this.list.count = this.nodes.count = 0;
    this.divide(this.points, this.spare, 0, pointCount);
  }

  /** Leaves the run's node on top of `nodes`. */
  private divide(from: usize, to: usize, first: i32, end: i32): void {
    const parts = (end - first + CELL_POINTS / 2) / CELL_POINTS;
    if (parts <= 1) {
      this.addCell(from, first, end);
      return;
    }
    this.chooseCut(from, first, end, parts < 8 ? f32(parts >> 1) / f32(parts) : 0.5);
    let middle = this.partition(from, to, first, end);
    if (middle === first || middle === end) middle = (first + end) >> 1;
    const firstCell = this.list.count;
    this.divide(to, from, first, middle);
    this.divide(to, from, middle, end);
    const top = --this.nodes.count;
    if (end - first <= MAX_MERGED_POINTS) this.merge(firstCell, this.nodes.at(top - 1), this.nodes.at(top));
  }

  /** Across the axis of the greatest spread, with about `fraction` of the points below. */
  private chooseCut(points: usize, first: i32, end: i32, fraction: f32): void {
    const step = end - first > 256 ? (end - first) / (4 * CUT_SAMPLES) : (end - first) / CUT_SAMPLES;
    const base = lanesAt(points, first);
    let count: f32 = 0;
    let sums = splat(0);
    let squares = sums;
    for (let point = first + (step >> 1); point < end; point += step, count++) {
      const offset = sub(lanesAt(points, point), base);
      sums = add(sums, offset);
      squares = mad(offset, offset, squares);
    }
    const each = splat(1 / count);
    const means = f32x4.mul(sums, each);
    const variances = f32x4.pmax(splat(0), sub(f32x4.mul(squares, each), f32x4.mul(means, means)));
    const cuts = mad(splat(fraction - 0.5), f32x4.sqrt(f32x4.mul(splat(12), variances)), add(base, means));
    const x = f32x4.extract_lane(variances, 0);
    const y = f32x4.extract_lane(variances, 1);
    const z = f32x4.extract_lane(variances, 2);
    this.cutAxis = x >= y && x >= z ? 0 : y >= z ? 1 : 2;
    if (this.cutAxis === 0) this.cutAt = f32x4.extract_lane(cuts, 0);
    else this.cutAt = this.cutAxis === 1 ? f32x4.extract_lane(cuts, 1) : f32x4.extract_lane(cuts, 2);
  }

  /** Each point goes to both ends, and one end keeps it, since a branch would be unpredictable. */
  private partition(from: usize, to: usize, first: i32, end: i32): i32 {
    const cutAt = this.cutAt;
    const key = usize(4 * this.cutAxis);
    const stop = from + POINT_BYTES * end;
    let low = to + POINT_BYTES * first;
    let gap = POINT_BYTES * (end - first - 1);
    for (let at = from + POINT_BYTES * first; at < stop; at += POINT_BYTES, gap -= POINT_BYTES) {
      const lanes = v128.load(at);
      const isLow = usize(load<f32>(at + key) < cutAt);
      v128.store(low, lanes);
      v128.store(low + gap, lanes);
      low += POINT_BYTES * isLow;
    }
    return i32((low - to) / POINT_BYTES);
  }

  private addCell(from: usize, first: i32, end: i32): void {
    const points = this.points;
    if (this.truePlaces !== 0) {
      for (let point = first; point < end; point++)
        storeAt(points, point, lanesOfPoint(this.truePlaces, pointAt(from, point).place));
    } else if (from !== points)
      for (let point = first; point < end; point++) storeAt(points, point, lanesAt(from, point));
    const cell = this.list.take();
    cell.first = first;
    cell.end = cell.strayEnd = end;
    const own = cell.own.fit(cell.moments.ofRun(points, first, end));
    const node = this.nodes.take();
    node.moments.copy(cell.moments);
    node.squares = node.finerSquares = own.count * squared(own.residual);
    node.residual = node.finerResidual = own.count < LEAST_FLAT_POINTS ? Infinity : own.residual;
    node.area = own.narrow * own.wide;
  }

  /** Makes `low` the parent of both, and one cell of all from `firstCell` on if that parent is flat and filled. */
  private merge(firstCell: i32, low: Node, high: Node): void {
    const list = this.list;
    const trial = this.trial.fit(low.moments.add(high.moments));
    const excess = trial.residual - NEGLIGIBLE * trial.spacing;
    low.area += high.area;
    const isFlat =
      excess < SAME_NOISE * Math.sqrt((low.finerSquares + high.finerSquares) / trial.count) &&
      excess < LEAST_NOISE * lesser(low.finerResidual, high.finerResidual);
    if (isFlat && trial.isSheet(THIN) && trial.narrow * trial.wide < FILLED * low.area) {
      const cell = list.at(firstCell);
      cell.end = cell.strayEnd = list.at(list.count - 1).end;
      cell.moments.copy(low.moments);
      cell.own.copy(trial);
      list.count = firstCell + 1;
    }
    low.finerSquares = low.squares + high.squares;
    low.finerResidual = lesser(low.residual, high.residual);
    low.squares = trial.count * squared(trial.residual);
    low.residual = trial.residual;
  }
}
