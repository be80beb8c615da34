import { LocalPlane } from './local-plane.ts';
import type { LowPoints } from './low-points.ts';

/** Low points that differ by more than this step, in metres, and this slope are on two sides of a wall. */
const [STEP, STEEPEST] = [0.3, 1.5];
/** A plane's misfit is its roughness and this fraction of its rise across a cell, up to this many metres. */
const [SLOPE_MISFIT, MOST_MISFIT] = [0.2, 0.8];
/** Ground reaches a little farther below a plane than above it, since no plant grows there. */
const REACH_BELOW = 1.5;

/** For each cell of a tile that is on or beside the ground, the plane of the ground's low points there. In cells. */
export class TerrainPlanes {
  /** Height at the cell's corner, which is NaN where there is no plane; slope along x and y; and the misfit to allow. */
  private readonly planes: Float32Array;
  private readonly width: number;

  constructor(lows: LowPoints, isGround: Uint8Array) {
    const { x, y, z, width, metre } = lows;
    this.width = width;
    this.planes = new Float32Array(4 * z.length).fill(Number.NaN);
    const plane = new LocalPlane(lows);
    for (let cell = 0; cell < z.length; cell++) {
      if (Number.isNaN(z[cell])) continue;
      if (isGround[cell]) {
        plane.gatherEnough(cell, 5, isGround, STEP * metre, STEEPEST);
        plane.addCentre();
      } else if (plane.gather(cell, 2, isGround, STEP * metre, STEEPEST) < 5) continue;
      plane.fit();
      const { rise, slopeX, slopeY, roughness } = plane;
      this.planes[4 * cell] = z[cell] + rise - slopeX * (x[cell] - (x[cell] | 0)) - slopeY * (y[cell] - (y[cell] | 0));
      this.planes[4 * cell + 1] = slopeX;
      this.planes[4 * cell + 2] = slopeY;
      this.planes[4 * cell + 3] = isGround[cell]
        ? Math.min(MOST_MISFIT * metre, roughness + SLOPE_MISFIT * plane.steepness)
        : 0;
    }
  }

  /** NaN where there is no plane. */
  heightAbove(x: number, y: number, z: number): number {
    const { planes } = this;
    const at = 4 * ((y | 0) * this.width + (x | 0));
    return z - planes[at] - planes[at + 1] * (x - (x | 0)) - planes[at + 2] * (y - (y | 0));
  }

  /** Whether a point is within `reach` of its cell's plane or, as on the edge of a terrace, of a neighbour's. */
  holds(x: number, y: number, z: number, reach: number): boolean {
    const column = x | 0;
    const row = y | 0;
    if (this.isNear(column, row, x, y, z, reach, 1)) return true;
    const beside = x - column < 0.5 ? column - 1 : column + 1;
    const next = y - row < 0.5 ? row - 1 : row + 1;
    return (
      this.isNear(beside, row, x, y, z, reach, 0.5) ||
      this.isNear(column, next, x, y, z, reach, 0.5) ||
      this.isNear(beside, next, x, y, z, reach, 0.5)
    );
  }

  private isNear(column: number, row: number, x: number, y: number, z: number, reach: number, leeway: number): boolean {
    const { planes } = this;
    const at = 4 * (row * this.width + column);
    if (column < 0 || column >= this.width || at < 0 || at >= planes.length) return false;
    const height = z - planes[at] - planes[at + 1] * (x - column) - planes[at + 2] * (y - row);
    const limit = reach + leeway * planes[at + 3];
    return height <= limit && height >= -REACH_BELOW * limit;
  }
}
