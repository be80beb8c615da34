import { Reusable } from '../../../geometry/cloud/reusable.ts';
import { PlaneFit } from '../../spatial/plane-fit.ts';
import { PointTree, Within } from '../../spatial/point-tree.ts';
import { LEAST_FLAT_POINTS, Moments, Plane, Recycled } from './moments.ts';

export const CELL_POINTS = 32;
const MAX_MERGED_POINTS = 320;
export const MAX_CELL_POINTS = 512;
const CUT_SAMPLES = 12;
/** The most that a plane's residual may be, over its narrower spread, for its normal to be relied on. */
export const THIN = 0.27;
/** Noise is the same at every scale. A node is flat if its residual is within this of its quarters', and of their least. */
const [SAME_NOISE, LEAST_NOISE] = [1.08, 1.4];
/** A residual under this fraction of the spacing counts as none. */
export const NEGLIGIBLE = 0.02;
/** A node whose area is over this many times that of its leaves has a hole or a notch. */
const FILLED = 1.2;
/** A cell's reach, in standard deviations of its points: far enough that cells which meet at a corner are neighbours. */
const REACH = 1.9;
export const MAX_NEIGHBOURS = 512;

/** A compact run of some dozens of points, or of some hundreds where they fill a plane. */
export class Cell {
  index = 0;
  first = 0;
  end = 0;
  /** Strays follow its points, up to here. */
  strayEnd = 0;
  readonly moments = new Moments();
  /** Of its own points alone. */
  readonly own = new Plane();
  reach = 0.5;
  readonly neighbours: Cell[] = [];
  neighbourCount = 0;
  /** For the relaxation: whether it keeps its points, and whether `own` is out of date. */
  isSound = false;
  isChanged = false;

  /** Its own points if they fix a plane, and otherwise those of its neighbours too. */
  readonly support = new Moments();
  readonly local = new Plane();
  /** The scatter of the points about the smoothest surface nearby. */
  noise = 0.5;
  spacing = 0.5;
  /** Whether its support lies on `plane`, which is fitted to the neighbours that continue it too. */
  isFlat = false;
  readonly plane = new Plane();
  /** Its run of the chunk's pieces. */
  firstPiece = 0;
  endPiece = 0;
}

/** What merging needs to know of a node of the tree. */
class Node {
  readonly moments = new Moments();
  /** The sum of squared residuals about the node's plane, and about those of its halves. */
  squares = 0.5;
  finerSquares = 0.5;
  /** The node's residual, and the lesser of its halves'. */
  residual = 0.5;
  finerResidual = 0.5;
  /** The sum over its leaves. */
  area = 0.5;
}

/** A chunk's points, cut into cells by a k-d tree of mean planes. A node that is flat and filled is one cell. */
export class SurfelCells {
  readonly list = new Recycled(() => new Cell());
  /** x, y, z triples, cell after cell. */
  points: Float32Array = new Float32Array(0);
  /** The place that each of `points` had in the input. */
  sources: Int32Array = new Int32Array(0);
  readonly solver = new PlaneFit();
  private readonly pointMemory = new Reusable(Float32Array);
  private readonly spareMemory = new Reusable(Int32Array);
  private input: Float32Array = new Float32Array(0);
  private keys: Float32Array = new Float32Array(0);
  /** `keys` from its first x, y and z on. */
  private keysByAxis: Float32Array[] = [];
  private readonly nodes = new Recycled(() => new Node());
  private readonly trial = new Plane();
  private readonly within = new Within();
  private cutAxis = 0;
  private cutAt = 0.5;

  /** Takes the points that `order` names, and rearranges it. Cuts go along the axes of `keys`, which are triples too. */
  cut(input: Float32Array, keys: Float32Array, order: Int32Array): void {
    this.input = input;
    this.keys = keys;
    this.keysByAxis = [0, 1, 2].map((axis) => keys.subarray(axis));
    this.sources = order;
    this.points = this.pointMemory.take(3 * order.length);
    this.list.count = this.nodes.count = 0;
    this.divide(order, this.spareMemory.take(order.length), 0, order.length);
    this.link();
  }

  swap(a: number, b: number): void {
    const { points, sources } = this;
    const source = sources[a];
    sources[a] = sources[b];
    sources[b] = source;
    for (let axis = 0; axis < 3; axis++) {
      const value = points[3 * a + axis];
      points[3 * a + axis] = points[3 * b + axis];
      points[3 * b + axis] = value;
    }
  }

  refit(cell: Cell): void {
    cell.reach = reachOf(cell.own.fit(cell.moments, this.solver));
  }

  /** Drops the cells that have lost their points, and the links between those that no longer touch. */
  prune(): void {
    const { list } = this;
    let kept = 0;
    for (let index = 0; index < list.count; index++) {
      const cell = list.items[index];
      if (cell.end === cell.first) continue;
      list.items[index] = list.items[kept];
      list.items[kept++] = cell;
      const { neighbours, neighbourCount, own } = cell;
      cell.neighbourCount = 0;
      for (let at = 0; at < neighbourCount; at++) {
        const other = neighbours[at];
        const reach = Math.max(
          cell.reach + other.reach,
          1.5 * Math.max(cell.reach, other.reach) * +(own.count < CELL_POINTS),
        );
        if (other.end > other.first && other.own.squaredDistanceTo(own.x, own.y, own.z) <= reach * reach)
          neighbours[cell.neighbourCount++] = other;
      }
    }
    list.count = kept;
  }

  /** Leaves the run's node on top of `nodes`. */
  private divide(from: Int32Array, to: Int32Array, first: number, end: number): void {
    const parts = Math.round((end - first) / CELL_POINTS);
    if (parts <= 1) {
      this.addCell(from, first, end);
      return;
    }
    this.chooseCut(from, first, end, parts < 8 ? (parts >> 1) / parts : 0.5);
    let middle = this.partition(from, to, first, end);
    if (middle === first || middle === end) middle = (first + end) >> 1;
    const firstCell = this.list.count;
    this.divide(to, from, first, middle);
    this.divide(to, from, middle, end);
    const { items } = this.nodes;
    const top = --this.nodes.count;
    if (end - first <= MAX_MERGED_POINTS) this.merge(firstCell, items[top - 1], items[top]);
  }

  /** Across the axis of the greatest spread, with about `fraction` of the points below. */
  private chooseCut(order: Int32Array, first: number, end: number, fraction: number): void {
    const { keys } = this;
    const step = ((end - first) / (end - first > 256 ? 4 * CUT_SAMPLES : CUT_SAMPLES)) | 0;
    let count = 0;
    let x = 0;
    let y = 0;
    let z = 0;
    let xx = 0;
    let yy = 0;
    let zz = 0;
    for (let i = first + (step >> 1); i < end; i += step, count++) {
      const at = 3 * order[i];
      x += keys[at];
      y += keys[at + 1];
      z += keys[at + 2];
      xx += keys[at] * keys[at];
      yy += keys[at + 1] * keys[at + 1];
      zz += keys[at + 2] * keys[at + 2];
    }
    xx -= (x * x) / count;
    yy -= (y * y) / count;
    zz -= (z * z) / count;
    const most = Math.max(xx, yy, zz);
    this.cutAxis = most === xx ? 0 : most === yy ? 1 : 2;
    const mean = (most === xx ? x : most === yy ? y : z) / count;
    this.cutAt = mean + (fraction - 0.5) * Math.sqrt(Math.max(0, (12 * most) / count));
  }

  /** Without a branch, which would be unpredictable. */
  private partition(from: Int32Array, to: Int32Array, first: number, end: number): number {
    const keys = this.keysByAxis[this.cutAxis];
    const { cutAt } = this;
    // Two at a time, since V8 checks the arrays again on every round. An odd one goes first.
    const odd = (end - first) & 1;
    const isOddLow = odd & +(keys[Math.imul(3, from[first])] < cutAt);
    to[first] = to[end - 1] = from[first];
    let low = (first + isOddLow) | 0;
    let high = (end - 1 - odd + isOddLow) | 0;
    for (let i = (first + odd) | 0; i < end; i = (i + 2) | 0) {
      const one = from[i];
      const other = from[(i + 1) | 0];
      const isOneLow = +(keys[Math.imul(3, one)] < cutAt);
      const isOtherLow = +(keys[Math.imul(3, other)] < cutAt);
      to[low] = one;
      to[high] = one;
      low = (low + isOneLow) | 0;
      high = (high + isOneLow - 1) | 0;
      to[low] = other;
      to[high] = other;
      low = (low + isOtherLow) | 0;
      high = (high + isOtherLow - 1) | 0;
    }
    return low;
  }

  private addCell(order: Int32Array, first: number, end: number): void {
    const { input, points, sources } = this;
    for (let i = first; i < end; i++) {
      const point = order[i];
      sources[i] = point;
      points[3 * i] = input[3 * point];
      points[3 * i + 1] = input[3 * point + 1];
      points[3 * i + 2] = input[3 * point + 2];
    }
    const cell = this.list.take();
    cell.first = first;
    cell.end = cell.strayEnd = end;
    const { residual, narrow, wide, count } = cell.own.fit(
      cell.moments.clear().addRun(points, first, end),
      this.solver,
    );
    const node = this.nodes.take();
    node.moments.clear().add(cell.moments);
    node.squares = node.finerSquares = count * residual * residual;
    node.residual = node.finerResidual = count < LEAST_FLAT_POINTS ? Infinity : residual;
    node.area = narrow * wide;
  }

  /** Makes `low` the parent of both, and one cell of all from `firstCell` on if that parent is flat and filled. */
  private merge(firstCell: number, low: Node, high: Node): void {
    const { list, trial } = this;
    const { residual, narrow, wide, count } = trial.fit(low.moments.add(high.moments), this.solver);
    const excess = residual - NEGLIGIBLE * trial.spacing;
    low.area += high.area;
    const isFlat =
      excess < SAME_NOISE * Math.sqrt((low.finerSquares + high.finerSquares) / count) &&
      excess < LEAST_NOISE * Math.min(low.finerResidual, high.finerResidual);
    if (isFlat && trial.isSheet(THIN) && narrow * wide < FILLED * low.area) {
      const cell = list.items[firstCell];
      cell.end = cell.strayEnd = list.items[list.count - 1].end;
      cell.moments.clear().add(low.moments);
      cell.own.copy(trial);
      list.count = firstCell + 1;
    }
    low.finerSquares = low.squares + high.squares;
    low.finerResidual = Math.min(low.residual, high.residual);
    low.squares = count * residual * residual;
    low.residual = residual;
  }

  private farthestOf({ own, first, end }: Cell): number {
    const { points } = this;
    let most = 0;
    for (let at = 3 * first; at < 3 * end; at += 3)
      most = Math.max(most, own.squaredDistanceTo(points[at], points[at + 1], points[at + 2]));
    return 0.85 * Math.sqrt(most);
  }

  /** Two cells are neighbours if their reaches overlap. The larger of the two finds the other. */
  private link(): void {
    const { items, count } = this.list;
    const { within } = this;
    const centres = new Float64Array(3 * count);
    for (let index = 0; index < count; index++) {
      const cell = items[index];
      const { x, y, z } = cell.own;
      cell.index = index;
      centres[3 * index] = x;
      centres[3 * index + 1] = y;
      centres[3 * index + 2] = z;
      cell.reach = cell.own.isSheet(0.5 * THIN)
        ? reachOf(cell.own)
        : Math.max(reachOf(cell.own), this.farthestOf(cell));
      cell.neighbourCount = 0;
    }
    const tree = new PointTree(centres);
    for (let index = 0; index < count; index++) {
      const cell = items[index];
      tree.searchWithin(cell.own.x, cell.own.y, cell.own.z, 2 * cell.reach, within);
      for (let found = 0; found < within.count; found++) {
        const otherIndex = tree.order[within.indices[found]];
        const other = items[otherIndex];
        if (other.reach > cell.reach || (other.reach === cell.reach && otherIndex <= index)) continue;
        if (within.distances[found] > (cell.reach + other.reach) ** 2) continue;
        addNeighbour(cell, other);
        addNeighbour(other, cell);
      }
    }
  }
}

function reachOf({ residual, narrow, wide }: Plane): number {
  return REACH * Math.sqrt(residual * residual + narrow * narrow + wide * wide);
}

function addNeighbour(cell: Cell, other: Cell): void {
  if (cell.neighbourCount < MAX_NEIGHBOURS) cell.neighbours[cell.neighbourCount++] = other;
}
