import { MAX_GRID_SIDE } from '../../../geometry/voxel-grid.ts';
import { SUBVOXELS, TRIANGLE_WORDS } from '../grid-space.ts';
import {
  CROSSING_WORDS,
  type CrossingFinder,
  firstCentreFrom,
  HALF_VOXEL,
  ROW_BITS,
  ROW_MASK,
  type TakeCrossings,
} from './crossing-finder.ts';

const WORDS_PER_PAUSE = CROSSING_WORDS * 65_536;

/** The search of crossings.wgsl. Its products have 48 bits, so in float64 they are exact. */
export class CpuCrossingFinder implements CrossingFinder {
  private readonly found = new Uint32Array(WORDS_PER_PAUSE + CROSSING_WORDS * MAX_GRID_SIDE);
  private used = 0;

  async find(corners: Int32Array, rows: Uint32Array, take: TakeCrossings, pause: () => Promise<void>): Promise<void> {
    for (let next = 0; next < rows.length; ) {
      next = this.crossSome(corners, rows, next);
      take(this.found.subarray(0, this.used));
      await pause();
    }
  }

  private crossSome(corners: Int32Array, rows: Uint32Array, from: number): number {
    let next = from;
    for (this.used = 0; next < rows.length && this.used < WORDS_PER_PAUSE; next++)
      this.crossRow(corners, rows[next] >>> ROW_BITS, rows[next] & ROW_MASK);
    return next;
  }

  private crossRow(corners: Int32Array, triangle: number, row: number): void {
    const at = TRIANGLE_WORDS * triangle;
    const au = corners[at + 1];
    const bu = corners[at + 4] - au;
    const cu = corners[at + 7] - au;
    const bv = corners[at + 5] - corners[at + 2];
    const cv = corners[at + 8] - corners[at + 2];
    const v = row * SUBVOXELS + HALF_VOXEL - corners[at + 2];
    const area = bu * cv - bv * cu;
    if (area === 0) return;

    // The row cuts two edges. Rays from the lower cut up to the higher one, but not on it, meet the triangle.
    const cutsAb = v < 0 !== v < bv;
    const cutsAc = v < 0 !== v < cv;
    const cutOfBc = cutsAb && cutsAc ? 0 : bu + Math.ceil(((cu - bu) * (v - bv)) / (cv - bv));
    const one = firstCentreFrom(au + (cutsAb ? Math.ceil((bu * v) / bv) : cutOfBc));
    const other = firstCentreFrom(au + (cutsAc ? Math.ceil((cu * v) / cv) : cutOfBc));

    const { found } = this;
    const toB = (corners[at + 3] - corners[at]) / area;
    const toC = (corners[at + 6] - corners[at]) / area;
    let { used } = this;
    for (let column = Math.min(one, other), end = Math.max(one, other); column < end; column++) {
      const u = column * SUBVOXELS + HALF_VOXEL - au;
      const depth = corners[at] + Math.floor((u * cv - v * cu) * toB + (bu * v - bv * u) * toC + 0.5);
      found[used++] = column | (row << ROW_BITS);
      found[used++] = 2 * depth + (area < 0 ? 1 : 0);
      found[used++] = triangle;
    }
    this.used = used;
  }
}
