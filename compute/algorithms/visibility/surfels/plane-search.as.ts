import { add, splat } from '../../../parallel/lanes.as.ts';
import { Cell } from './cell.as.ts';
import { SurfelCells } from './cells.as.ts';
import { LEAST_FLAT_POINTS, Moments, Plane } from './moments.as.ts';
import { LocalPoints, POINT_BYTES, pointAt, squared } from './points.as.ts';

/** A search that shows no promise in its first trials, as in foliage, is given up. */
const FIRST_TRIALS = 8;
const TRIALS = 24;
/** The pool reaches this many times as far from a cell's middle as the cell does. */
const POOL_REACH = 1.4;
const MAX_POOL_POINTS = 400;
/** A plane must hold this fraction of the pool's points that no other holds. */
const LEAST_SUPPORT = 0.27;

/** Looks for planes among the points in and around a cell, by random sample consensus (Fischler and Bolles, 1981). */
export class PlaneSearch {
  /** The points that are on no plane yet: first the cell's own, then those around it. */
  private readonly pool: usize = heap.alloc(POINT_BYTES * (MAX_POOL_POINTS + 4));
  private readonly inliers: usize = heap.alloc(POINT_BYTES * MAX_POOL_POINTS);
  /** The pool again, for counting. */
  private readonly local: LocalPoints = new LocalPoints(MAX_POOL_POINTS);
  private ownCount: i32 = 0;
  private count: i32 = 0;
  private band: f64 = 0;
  private seed: u32 = 0;
  private readonly trial: Plane = new Plane();
  private readonly sum: Moments = new Moments();

  constructor(private readonly cells: SurfelCells) {}

  /** A point within `band` of a plane is on it. */
  begin(cell: Cell, band: f64): void {
    this.band = band;
    this.seed = 1;
    this.count = 0;
    this.addPoints(cell, cell.own, Infinity);
    this.ownCount = this.count;
    for (let index = 0; index < cell.neighbours.count; index++)
      this.addPoints(cell.neighbours.at(index), cell.own, f32(squared(POOL_REACH * cell.reach)));
  }

  /** Takes a plane's points out of the pool. */
  remove(plane: Plane): void {
    const ownKept = this.sift(plane, 0, this.ownCount, this.pool, false);
    this.count = ownKept + this.sift(plane, this.ownCount, this.count, this.pool + POINT_BYTES * ownKept, false);
    this.ownCount = ownKept;
  }

  /** Fits `into` to the plane with the most points of the pool, among those through one of the cell's own. */
  find(into: Plane): bool {
    const least = Math.max(0.8 * LEAST_FLAT_POINTS, LEAST_SUPPORT * this.count);
    if (this.ownCount === 0 || this.count < least) return false;
    const first = pointAt(this.pool, 0);
    this.local.take(this.pool, 0, this.count, first.x, first.y, first.z);
    let most = 0;
    for (let round = 0; round < TRIALS && most < 0.7 * this.count; round++) {
      if (round === FIRST_TRIALS && most < 0.6 * least) return false;
      this.guess();
      const support = this.supportOf(this.trial);
      if (support <= most) continue;
      most = support;
      into.copy(this.trial);
    }
    if (most < 0.8 * least) return false;
    for (let round = 0; round < 2; round++) {
      const count = this.sift(into, 0, this.count, this.inliers, true);
      if (count <= 3) return false;
      into.fit(this.sum.ofRun(this.inliers, 0, count));
    }
    // Points that merely fill the band, as foliage does, have a residual of 0.58 bands.
    const isSharp = into.residual < 0.48 * this.band;
    return into.count >= least && isSharp && into.residual < 0.5 * into.narrow && !(into.isLine && into.count < 16);
  }

  private addPoints(cell: Cell, middle: Plane, squaredReach: f32): void {
    const x = f32(middle.x);
    const y = f32(middle.y);
    const z = f32(middle.z);
    const points = this.cells.points;
    const pool = this.pool;
    let count = this.count;
    for (let index = cell.first, end = cell.end; index < end && count < MAX_POOL_POINTS; index++) {
      const point = pointAt(points, index);
      const distance = (point.x - x) * (point.x - x) + (point.y - y) * (point.y - y) + (point.z - z) * (point.z - z);
      v128.store(pool + POINT_BYTES * count, v128.load(changetype<usize>(point)));
      count += i32(distance <= squaredReach);
    }
    this.count = count;
  }

  /** Copies those of a run of the pool that are on a plane, or those that are not, and counts them. */
  private sift(plane: Plane, first: i32, end: i32, into: usize, keepsOn: bool): i32 {
    let count = 0;
    for (let index = first; index < end; index++) {
      const point = pointAt(this.pool, index);
      const isOn = Math.abs(plane.heightOfPoint(point)) <= this.band;
      v128.store(into + POINT_BYTES * count, v128.load(changetype<usize>(point)));
      count += i32(isOn === keepsOn);
    }
    return count;
  }

  /** By a linear congruential generator, whose high bits are the good ones. */
  private draw(count: i32): i32 {
    this.seed = this.seed * 1664525 + 1013904223;
    return ((this.seed >>> 16) * count) >>> 16;
  }

  /** The plane through three points. Its normal is NaN if they fix none. */
  private guess(): void {
    const trial = this.trial;
    const a = pointAt(this.pool, this.draw(this.ownCount));
    trial.x = a.x;
    trial.y = a.y;
    trial.z = a.z;
    const b = pointAt(this.pool, this.drawNear());
    const c = pointAt(this.pool, this.drawNear());
    const ux = b.x - trial.x;
    const uy = b.y - trial.y;
    const uz = b.z - trial.z;
    const vx = c.x - trial.x;
    const vy = c.y - trial.y;
    const vz = c.z - trial.z;
    trial.face(uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx);
  }

  /** The nearer of two points to the trial's first, which is the likelier to share its plane. */
  private drawNear(): i32 {
    const a = this.draw(this.count);
    const b = this.draw(this.count);
    const toA = this.distanceTo(a);
    const toB = this.distanceTo(b);
    return select(a, b, i32(toB === 0) | (i32(toA > 0) & i32(toA < toB)));
  }

  private distanceTo(index: i32): f64 {
    const point = pointAt(this.pool, index);
    return this.trial.squaredDistanceTo(point.x, point.y, point.z);
  }

  private supportOf(plane: Plane): i32 {
    const local = this.local;
    const nx = splat(f32(plane.nx));
    const ny = splat(f32(plane.ny));
    const nz = splat(f32(plane.nz));
    const offset = splat(f32(plane.heightOf(local.x, local.y, local.z)));
    const band = splat(f32(this.band));
    let support = 0;
    for (let at = 0, count = local.count; at < count; at += 4)
      support += popcnt(i32x4.bitmask(f32x4.le(f32x4.abs(add(local.along(at, nx, ny, nz), offset)), band)));
    return support;
  }
}
