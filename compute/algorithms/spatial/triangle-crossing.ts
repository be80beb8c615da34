import type { Surface } from '../../geometry/distance/closest-point.ts';

/** A determinant under this fraction of its terms' size is float64 rounding, and counts as zero. */
const ROUNDING = 1e-14;
/** Two triangles that meet along less than this fraction of their size meet at a point. */
const LEAST_OVERLAP = 1e-9;
/** Where the second triangle's values start, in the corners and in the normals and heights. */
const [SECOND_CORNERS, SECOND] = [9, 3];

/**
 * Tests whether two triangles of a surface cross: each passes through the other along a segment, or they overlap in
 * one plane. Corners and edges that they share, by number or by position, are no crossing, and a triangle with no area
 * crosses nothing. The method is Möller's: both triangles' intervals on the line where their planes meet.
 */
export class CrossingTest {
  /** Relative to the first triangle's first corner. */
  private readonly corners = new Float64Array(18);
  private readonly normals = new Float64Array(6);
  /** Of each corner over the other triangle's plane. */
  private readonly heights = new Float64Array(6);
  private readonly intervals = new Float64Array(4);

  constructor(
    private readonly surface: Surface,
    /** Whether an edge that lies on the other triangle, without passing through it, counts too. */
    private readonly countsTouching = false,
  ) {}

  crosses(first: number, second: number): boolean {
    const size = this.load(first, second);
    const tolerance = ROUNDING * size * size * size;
    const level = this.levelCorners(0, tolerance);
    if (level < 0) return false;
    if (level === 2 && (!this.countsTouching || this.sharedCorners() >= 2)) return false;
    const otherLevel = this.levelCorners(1, tolerance);
    if (otherLevel < 0 || (otherLevel === 2 && !this.countsTouching)) return false;
    if (level === 3 || otherLevel === 3) return !this.hasSeparatingEdge(0, size) && !this.hasSeparatingEdge(1, size);
    return this.intervalsOverlap(size);
  }

  /** Returns the pair's size. */
  private load(first: number, second: number): number {
    const { corners } = this;
    const { positions, indices } = this.surface;
    const origin = 3 * indices[3 * first];
    const x = positions[origin];
    const y = positions[origin + 1];
    const z = positions[origin + 2];
    let sum = 0;
    for (let corner = 1; corner < 6; corner++) {
      const at = 3 * indices[corner < 3 ? 3 * first + corner : 3 * second + corner - 3];
      const dx = positions[at] - x;
      const dy = positions[at + 1] - y;
      const dz = positions[at + 2] - z;
      corners[3 * corner] = dx;
      corners[3 * corner + 1] = dy;
      corners[3 * corner + 2] = dz;
      sum += dx * dx + dy * dy + dz * dz;
    }
    return Math.sqrt(sum);
  }

  /** How many of the other triangle's corners are in the plane of `own`, or -1 if it meets that in a point at most. */
  private levelCorners(own: number, tolerance: number): number {
    const { corners: c, normals, heights } = this;
    const a = SECOND_CORNERS * own;
    const ux = c[a + 3] - c[a];
    const uy = c[a + 4] - c[a + 1];
    const uz = c[a + 5] - c[a + 2];
    const vx = c[a + 6] - c[a];
    const vy = c[a + 7] - c[a + 1];
    const vz = c[a + 8] - c[a + 2];
    const nx = uy * vz - uz * vy;
    const ny = uz * vx - ux * vz;
    const nz = ux * vy - uy * vx;
    normals[SECOND * own] = nx;
    normals[SECOND * own + 1] = ny;
    normals[SECOND * own + 2] = nz;
    let above = 0;
    let below = 0;
    for (let corner = SECOND * (1 - own), end = corner + 3; corner < end; corner++) {
      const at = 3 * corner;
      const height = nx * (c[at] - c[a]) + ny * (c[at + 1] - c[a + 1]) + nz * (c[at + 2] - c[a + 2]);
      above += +(height > tolerance);
      below += +(height < -tolerance);
      heights[corner] = Math.abs(height) > tolerance ? height : 0;
    }
    return above * below === 0 && above + below >= 2 ? -1 : 3 - above - below;
  }

  private sharedCorners(): number {
    const { corners: c } = this;
    let count = 0;
    for (let a = 0; a < SECOND_CORNERS; a += 3)
      for (let b = SECOND_CORNERS; b < c.length; b += 3)
        count += +(c[a] === c[b] && c[a + 1] === c[b + 1] && c[a + 2] === c[b + 2]);
    return count;
  }

  /** For triangles in one plane: whether an edge of `own` has none of the other on its inner side. */
  private hasSeparatingEdge(own: number, size: number): boolean {
    const { corners: c, normals: n } = this;
    const at = SECOND * own;
    const tolerance = LEAST_OVERLAP * size * size * Math.sqrt(n[at] ** 2 + n[at + 1] ** 2 + n[at + 2] ** 2);
    if (tolerance <= LEAST_OVERLAP ** 2 * size ** 4) return true;
    for (let side = 0; side < 3; side++) {
      const a = SECOND_CORNERS * own + 3 * side;
      const b = side === 2 ? a - 6 : a + 3;
      const x = n[at + 1] * (c[b + 2] - c[a + 2]) - n[at + 2] * (c[b + 1] - c[a + 1]);
      const y = n[at + 2] * (c[b] - c[a]) - n[at] * (c[b + 2] - c[a + 2]);
      const z = n[at] * (c[b + 1] - c[a + 1]) - n[at + 1] * (c[b] - c[a]);
      let depth = 0;
      for (let p = SECOND_CORNERS * (1 - own), end = p + 9; p < end; p += 3)
        depth = Math.max(depth, x * (c[p] - c[a]) + y * (c[p + 1] - c[a + 1]) + z * (c[p + 2] - c[a + 2]));
      if (depth <= tolerance) return true;
    }
    return false;
  }

  private intervalsOverlap(size: number): boolean {
    const { corners: c, normals: n, heights, intervals } = this;
    const x = n[1] * n[5] - n[2] * n[4];
    const y = n[2] * n[3] - n[0] * n[5];
    const z = n[0] * n[4] - n[1] * n[3];
    for (let own = 0; own < 2; own++) {
      let low = Infinity;
      let high = -Infinity;
      for (let a = SECOND * own, end = a + 3; a < end; a++) {
        const b = a + 1 === end ? a - 2 : a + 1;
        if (heights[a] !== 0 && heights[a] * heights[b] >= 0) continue;
        const from = x * c[3 * a] + y * c[3 * a + 1] + z * c[3 * a + 2];
        const to = x * c[3 * b] + y * c[3 * b + 1] + z * c[3 * b + 2];
        const place = heights[a] === 0 ? from : from + ((to - from) * heights[a]) / (heights[a] - heights[b]);
        low = Math.min(low, place);
        high = Math.max(high, place);
      }
      intervals[2 * own] = low;
      intervals[2 * own + 1] = high;
    }
    const overlap = Math.min(intervals[1], intervals[3]) - Math.max(intervals[0], intervals[2]);
    return overlap > LEAST_OVERLAP * size * Math.sqrt(x * x + y * y + z * z);
  }
}
