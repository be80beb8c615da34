import { HeightPlane } from '../height-plane.ts';
import type { LowPoints } from './low-points.ts';

/** Keeps the slope level across a row of points, which does not fix it. */
const LEVELLING = 0.002;
const MOST_RADIUS = 4;

/** A weighted least-squares plane of heights over the low points round a place. */
export class LocalPlane {
  count = 0;
  /** Of the plane above the place. */
  rise = 0;
  slopeX = 0;
  slopeY = 0;
  /** The root mean square of the members' heights above the plane. */
  roughness = 0;
  /** From the place to the nearest member. */
  gap = 0;
  /** x, y, z from the place, and weight. */
  private readonly members = new Float64Array(4 * (2 * MOST_RADIUS + 1) ** 2);
  private readonly plane = new HeightPlane();

  constructor(private readonly lows: LowPoints) {}

  get steepness(): number {
    return Math.sqrt(this.slopeX * this.slopeX + this.slopeY * this.slopeY);
  }

  /**
   * Gathers the cells within `radius` that `isMember` marks, about the low point of `cell` and without it. Those that
   * are more than `step` and `steepest` times their distance above or below it are across a wall, and left out.
   */
  gather(cell: number, radius: number, isMember: Uint8Array, step: number, steepest: number): number {
    const { x, y, z, width, height } = this.lows;
    const { members } = this;
    const column = cell % width;
    const row = (cell - column) / width;
    const left = Math.max(0, column - radius);
    const right = Math.min(width - 1, column + radius);
    const bottom = Math.min(height - 1, row + radius);
    let end = 0;
    const ownX = x[cell];
    const ownY = y[cell];
    const ownZ = z[cell];
    let nearest = 4 * (radius + 1) * (radius + 1);
    for (let line = Math.max(0, row - radius); line <= bottom; line++) {
      for (let other = line * width + left; other <= line * width + right; other++) {
        if (!isMember[other] || other === cell) continue;
        const dx = x[other] - ownX;
        const dy = y[other] - ownY;
        const dz = z[other] - ownZ;
        const squared = dx * dx + dy * dy;
        const excess = Math.abs(dz) - step;
        if (excess * Math.abs(excess) > steepest * steepest * squared) continue;
        // The least, with no branch.
        nearest = (nearest + squared - Math.abs(nearest - squared)) / 2;
        members[end] = dx;
        members[end + 1] = dy;
        members[end + 2] = dz;
        members[end + 3] = 1 / (0.5 + squared);
        end += 4;
      }
    }
    this.gap = Math.sqrt(nearest);
    this.count = end / 4;
    return this.count;
  }

  /** As `gather`, from the least radius that gives `wanted` members. */
  gatherEnough(cell: number, wanted: number, isMember: Uint8Array, step: number, steepest: number): number {
    for (let radius = 1; radius <= MOST_RADIUS; radius *= 2)
      if (this.gather(cell, radius, isMember, step, steepest) >= wanted) break;
    return this.count;
  }

  /** Adds the low point itself. */
  addCentre(): void {
    const at = 4 * this.count++;
    this.members[at] = this.members[at + 1] = this.members[at + 2] = 0;
    this.members[at + 3] = 2;
  }

  fit(): void {
    const { members } = this;
    let sum = 0;
    let x = 0;
    let y = 0;
    let z = 0;
    let xx = 0;
    let xy = 0;
    let yy = 0;
    let xz = 0;
    let yz = 0;
    let zz = 0;
    for (let at = 0; at < 4 * this.count; at += 4) {
      const dx = members[at];
      const dy = members[at + 1];
      const dz = members[at + 2];
      const weight = members[at + 3];
      sum += weight;
      x += weight * dx;
      y += weight * dy;
      z += weight * dz;
      xx += weight * dx * dx;
      xy += weight * dx * dy;
      yy += weight * dy * dy;
      xz += weight * dx * dz;
      yz += weight * dy * dz;
      zz += weight * dz * dz;
    }
    const { plane } = this;
    plane.weight = sum;
    plane.x = x;
    plane.y = y;
    plane.z = z;
    plane.xx = xx;
    plane.xy = xy;
    plane.yy = yy;
    plane.xz = xz;
    plane.yz = yz;
    plane.fit(LEVELLING);
    this.slopeX = plane.slopeX;
    this.slopeY = plane.slopeY;
    this.rise = plane.height;
    this.roughness = plane.residual(zz);
  }

  /** Fits again without the member that lies farthest from the plane. */
  dropFarthest(): void {
    const { members, rise, slopeX, slopeY } = this;
    let [farthest, most] = [0, -1];
    for (let at = 0; at < 4 * this.count; at += 4) {
      const distance = Math.abs(members[at + 2] - rise - slopeX * members[at] - slopeY * members[at + 1]);
      if (distance <= most) continue;
      farthest = at;
      most = distance;
    }
    const last = 4 * --this.count;
    for (let part = 0; part < 4; part++) members[farthest + part] = members[last + part];
    this.fit();
  }
}
