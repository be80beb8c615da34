import { CELL_POINTS, Cell } from './cell.as.ts';
import { SurfelCells } from './cells.as.ts';
import { SPARSE } from './doubt.as.ts';
import { List } from './lists.as.ts';
import { Moments, Plane } from './moments.as.ts';
import { pointAt } from './points.as.ts';

/** A strip is this many times as long as it is broad. */
const STRIP = 1.5;
const BINS = 16;
/** Wires put this fraction of a strip's points into half of the bins across it. */
const MOST_POINTS = 0.8;
/** The wires' direction is looked for this many steps to either side of the strip's own. */
const TURNS = 7;
const TURN_STEP = 0.04;

/** Tells a few wires side by side, which hide next to nothing, from a strip of surface. */
export class WireTest {
  private readonly sum: Moments = new Moments();
  private readonly strip: Plane = new Plane();
  /** Its normal is the strip's long axis. */
  private readonly lengthwise: Plane = new Plane();
  private readonly bins: StaticArray<i32> = new StaticArray<i32>(BINS);
  private readonly members: List<Cell> = new List<Cell>();
  private sparsest: f64 = 0;

  constructor(private readonly cells: SurfelCells) {}

  /** Sets every cell's `seemsWires`. */
  test(typicalSpacing: f64): void {
    const list = this.cells.list;
    this.sparsest = SPARSE * typicalSpacing;
    for (let index = 0; index < list.count; index++) {
      const cell = list.at(index);
      cell.seemsWires = this.isSuspect(cell) && this.findStrip(cell) && this.isStriped();
    }
  }

  /** By the vote of the cells around it, since one test may err. */
  holdsWires(cell: Cell): bool {
    if (!this.isSuspect(cell)) return false;
    let voters = 0;
    let votes = 0;
    for (let index = -1; index < cell.neighbours.count; index++) {
      const other = cell.neighbour(index);
      if (!isAlike(cell, other) || !isInPlane(cell, other)) continue;
      voters++;
      votes += i32(other.seemsWires);
    }
    return votes > 0 && 2 * votes >= voters;
  }

  private isSuspect(cell: Cell): bool {
    return (cell.spacing > this.sparsest || cell.own.isLine) && !isAttached(cell);
  }

  /** Whether the cell and those like it make a strip. */
  private findStrip(cell: Cell): bool {
    const own = cell.own;
    const sum = this.sum.copy(cell.moments);
    this.members.count = 0;
    this.members.add(cell);
    let farthest = own;
    for (let index = 0; index < cell.neighbours.count; index++) {
      const other = cell.neighbours.at(index);
      // A pole or a wall that the wires pass is much denser.
      if (!isAlike(cell, other) || !isInPlane(cell, other)) continue;
      this.members.add(other);
      sum.add(other.moments);
      if (other.own.squaredDistanceTo(own.x, own.y, own.z) > farthest.squaredDistanceTo(own.x, own.y, own.z))
        farthest = other.own;
    }
    if (sum.count < 2 * CELL_POINTS || this.members.count < 2) return false;
    const strip = this.strip.fit(sum);
    if (strip.wide < STRIP * strip.narrow || strip.narrow < 2.5 * strip.residual) return false;

    // By power iteration.
    const axis = this.lengthwise;
    axis.face(farthest.x - own.x, farthest.y - own.y, farthest.z - own.z);
    for (let round = 0; round < 6; round++) {
      axis.face(
        sum.covariance(1, 0, 0, axis.nx, axis.ny, axis.nz),
        sum.covariance(0, 1, 0, axis.nx, axis.ny, axis.nz),
        sum.covariance(0, 0, 1, axis.nx, axis.ny, axis.nz),
      );
    }
    return true;
  }

  /** Whether the strip's points lie in stripes along it, with a gap between. */
  private isStriped(): bool {
    const strip = this.strip;
    const axis = this.lengthwise;
    const bins = this.bins;
    const acrossX = strip.ny * axis.nz - strip.nz * axis.ny;
    const acrossY = strip.nz * axis.nx - strip.nx * axis.nz;
    const acrossZ = strip.nx * axis.ny - strip.ny * axis.nx;
    for (let step = -TURNS; step <= TURNS; step++) {
      const turn = TURN_STEP * step;
      strip.face(acrossX + turn * axis.nx, acrossY + turn * axis.ny, acrossZ + turn * axis.nz);
      bins.fill(0);
      for (let index = 0; index < this.members.count; index++) this.tally(this.members.at(index));
      let hasGap = false;
      for (let at = 4; at < BINS - 5; at++) if (bins[at] + bins[at + 1] < 0.03 * strip.count) hasGap = true;
      if (!hasGap) continue;
      bins.sort();
      let fullest = 0;
      for (let at = BINS / 2; at < BINS; at++) fullest += bins[at];
      if (fullest > MOST_POINTS * strip.count + 0.6 * Math.sqrt(strip.count)) return true;
    }
    return false;
  }

  private tally(cell: Cell): void {
    const perHeight = f64(BINS) / (3.6 * this.strip.narrow);
    for (let point = cell.first; point < cell.end; point++) {
      const bin = i32(this.strip.heightOfPoint(pointAt(this.cells.points, point)) * perHeight + BINS / 2);
      this.bins[max(0, min(BINS - 1, bin))]++;
    }
  }
}

function isAlike(cell: Cell, other: Cell): bool {
  return other.spacing > 0.55 * cell.spacing;
}

/** Whether a denser flat cell continues the cell's plane. Wires hang free. */
function isAttached(cell: Cell): bool {
  for (let index = 0; index < cell.neighbours.count; index++) {
    const other = cell.neighbours.at(index);
    if (!other.isFlat || isAlike(cell, other) || Math.abs(other.plane.heightOfMean(cell.own)) > cell.spacing) continue;
    if (cell.own.isLine || Math.abs(cell.own.cosineTo(other.plane)) > 0.9) return true;
  }
  return false;
}

/** A single line fixes no plane, and so lies in one with anything. */
function isInPlane(cell: Cell, other: Cell): bool {
  if (cell.own.isLine) return other.own.isLine || Math.abs(other.own.heightOfMean(cell.own)) < cell.spacing;
  return Math.abs(cell.own.heightOfMean(other.own)) < 1.5 * cell.spacing;
}
