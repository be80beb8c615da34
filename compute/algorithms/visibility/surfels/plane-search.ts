import { mix32 } from '../../../core/random.ts';
import { Reusable } from '../../../geometry/cloud/reusable.ts';
import type { Cell, SurfelCells } from './cells.ts';
import { LEAST_FLAT_POINTS, Moments, Plane } from './moments.ts';

/** A search that shows no promise in its first trials, as in foliage, is given up. */
const [FIRST_TRIALS, TRIALS] = [8, 24];
/** The pool reaches this many times as far from a cell's middle as the cell does. */
const POOL_REACH = 1.4;
const MAX_POOL_POINTS = 400;
/** A plane must hold this fraction of the pool's points that no other holds. */
const LEAST_SUPPORT = 0.27;

/** Looks for planes among the points in and around a cell, by random sample consensus (Fischler and Bolles, 1981). */
export class PlaneSearch {
  /** The points that are on no plane yet: first the cell's own, then those around it. */
  private readonly pool = new Float32Array(3 * MAX_POOL_POINTS);
  private ownCount = 0;
  private count = 0;
  private band = 0.5;
  private draws = 0;
  private readonly inliers = new Reusable(Float32Array);
  private readonly trial = new Plane();
  private readonly sum = new Moments();

  constructor(private readonly cells: SurfelCells) {}

  /** A point within `band` of a plane is on it. */
  begin(cell: Cell, band: number): void {
    this.band = band;
    this.draws = 0;
    this.count = 0;
    this.addPoints(cell, cell.own, Infinity);
    this.ownCount = this.count;
    for (let index = 0; index < cell.neighbourCount; index++)
      this.addPoints(cell.neighbours[index], cell.own, (POOL_REACH * cell.reach) ** 2);
  }

  /** Takes a plane's points out of the pool. */
  remove(plane: Plane): void {
    const { pool, band, ownCount } = this;
    let kept = 0;
    for (let point = 0; point < this.count; point++) {
      const x = pool[3 * point];
      const y = pool[3 * point + 1];
      const z = pool[3 * point + 2];
      pool[3 * kept] = x;
      pool[3 * kept + 1] = y;
      pool[3 * kept + 2] = z;
      kept += +(Math.abs(plane.heightOf(x, y, z)) > band);
      if (point === ownCount - 1) this.ownCount = kept;
    }
    this.count = kept;
  }

  /** Fits `into` to the plane with the most points of the pool, among those through one of the cell's own. */
  find(into: Plane): boolean {
    const least = Math.max(0.8 * LEAST_FLAT_POINTS, LEAST_SUPPORT * this.count);
    if (this.ownCount === 0 || this.count < least) return false;
    const { trial } = this;
    let most = 0;
    for (let round = 0; round < TRIALS && most < 0.7 * this.count; round++) {
      if (round === FIRST_TRIALS && most < 0.6 * least) return false;
      this.guess();
      const support = this.supportOf(trial);
      if (support <= most) continue;
      most = support;
      into.face(trial.nx, trial.ny, trial.nz);
      into.x = trial.x;
      into.y = trial.y;
      into.z = trial.z;
    }
    if (most < 0.8 * least) return false;
    for (let round = 0; round < 2; round++) if (!this.refit(into)) return false;
    // Points that merely fill the band, as foliage does, have a residual of 0.58 bands.
    const isSharp = into.residual < 0.48 * this.band;
    return into.count >= least && isSharp && into.residual < 0.5 * into.narrow && !(into.isLine && into.count < 16);
  }

  private addPoints({ first, end }: Cell, middle: Plane, squaredReach: number): void {
    const { pool } = this;
    const { points } = this.cells;
    let { count } = this;
    for (let at = 3 * first; at < 3 * end && count < MAX_POOL_POINTS; at += 3) {
      pool[3 * count] = points[at];
      pool[3 * count + 1] = points[at + 1];
      pool[3 * count + 2] = points[at + 2];
      count += +(middle.squaredDistanceTo(points[at], points[at + 1], points[at + 2]) <= squaredReach);
    }
    this.count = count;
  }

  private draw(count: number): number {
    return 3 * (((mix32(++this.draws) >>> 16) * count) >>> 16);
  }

  /** The plane through three points. Its normal is NaN if they fix none. */
  private guess(): void {
    const { pool, trial } = this;
    const a = this.draw(this.ownCount);
    trial.x = pool[a];
    trial.y = pool[a + 1];
    trial.z = pool[a + 2];
    const b = this.drawNear();
    const c = this.drawNear();
    const ux = pool[b] - pool[a];
    const uy = pool[b + 1] - pool[a + 1];
    const uz = pool[b + 2] - pool[a + 2];
    const vx = pool[c] - pool[a];
    const vy = pool[c + 1] - pool[a + 1];
    const vz = pool[c + 2] - pool[a + 2];
    trial.face(uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx);
  }

  /** The nearer of two points to the trial's first, which is the likelier to share its plane. */
  private drawNear(): number {
    const { pool, trial } = this;
    const a = this.draw(this.count);
    const b = this.draw(this.count);
    const toA = trial.squaredDistanceTo(pool[a], pool[a + 1], pool[a + 2]);
    const toB = trial.squaredDistanceTo(pool[b], pool[b + 1], pool[b + 2]);
    return toB === 0 || (toA > 0 && toA < toB) ? a : b;
  }

  private supportOf({ nx, ny, nz, x, y, z }: Plane): number {
    const { pool, band } = this;
    const offset = nx * x + ny * y + nz * z;
    let support = 0;
    for (let at = 0, end = 3 * this.count; at < end; at += 3)
      support += +(Math.abs(nx * pool[at] + ny * pool[at + 1] + nz * pool[at + 2] - offset) <= band);
    return support;
  }

  private refit(plane: Plane): boolean {
    const { pool, band } = this;
    const inliers = this.inliers.take(3 * MAX_POOL_POINTS);
    let count = 0;
    for (let at = 0; at < 3 * this.count; at += 3) {
      inliers[3 * count] = pool[at];
      inliers[3 * count + 1] = pool[at + 1];
      inliers[3 * count + 2] = pool[at + 2];
      count += +(Math.abs(plane.heightOf(pool[at], pool[at + 1], pool[at + 2])) <= band);
    }
    if (count > 3) plane.fit(this.sum.clear().addRun(inliers, 0, count), this.cells.solver);
    return count > 3;
  }
}
