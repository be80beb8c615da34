import { spanMask } from '../morphology/bit-grid.ts';
import type { SlabEdit } from '../morphology/remove-voxels.ts';

/** Pairs of a prism's corners: 0 to 2 are a triangle before a move, and 3 to 5 the same after it. */
const STRAIGHT_EDGES = Uint8Array.of(0, 1, 1, 2, 2, 0, 3, 4, 4, 5, 5, 3, 0, 3, 1, 4, 2, 5);
const TWISTED_EDGES = Uint8Array.of(...STRAIGHT_EDGES, 0, 4, 0, 5, 1, 3, 1, 5, 2, 3, 2, 4);
/** In voxels. It closes the seams that rounding would leave between neighbouring prisms. */
const OVERLAP = 1e-7;

/** Clears the voxels whose centres a moving triangle passes through: those in the convex hull of its two places. */
export class HullClearer {
  /** x, y, z in grid coordinates, for the caller to fill. */
  readonly corners = new Float64Array(18);
  /** In voxels. The hull is widened by this along each axis, both ways. */
  margin = 0;
  private readonly section = new Float64Array(4 * TWISTED_EDGES.length);
  private readonly left: Float64Array;
  private readonly right: Float64Array;

  constructor(private readonly edit: SlabEdit) {
    this.left = new Float64Array(edit.bits.dims[1]).fill(Infinity);
    this.right = new Float64Array(edit.bits.dims[1]).fill(-Infinity);
  }

  clear(isTwisted: boolean): void {
    const { bits, firstZ, endZ } = this.edit;
    const slack = this.margin + OVERLAP;
    const lowZ = Math.max(firstZ, this.firstCentre(2));
    const highZ = Math.min(endZ - 1, this.lastCentre(2));
    if (lowZ > highZ || !this.mayMeetVoxels(lowZ, highZ)) return;
    for (let z = lowZ; z <= highZ; z++) {
      const count = this.cutAt(z + 0.5, isTwisted ? TWISTED_EDGES : STRAIGHT_EDGES);
      const { section, left, right } = this;
      let lowY = Infinity;
      let highY = -Infinity;
      // The outline of the section is among the lines between its corners.
      for (let a = 0; a < count; a += 2) {
        for (let b = a + 2; b < count; b += 2) {
          const first = Math.max(0, Math.ceil(Math.min(section[a + 1], section[b + 1]) - 0.5 - slack));
          const last = Math.min(left.length - 1, Math.floor(Math.max(section[a + 1], section[b + 1]) - 0.5 + slack));
          if (first > last) continue;
          lowY = Math.min(lowY, first);
          highY = Math.max(highY, last);
          this.widenRows(a, b, first, last);
        }
      }
      for (let y = lowY; y <= highY; y++) {
        bits.clearBetween(left[y] - slack, right[y] + slack, y, z);
        left[y] = Infinity;
        right[y] = -Infinity;
      }
    }
  }

  private firstCentre(axis: number): number {
    const c = this.corners;
    return Math.ceil(
      Math.min(c[axis], c[axis + 3], c[axis + 6], c[axis + 9], c[axis + 12], c[axis + 15]) -
        0.5 -
        OVERLAP -
        this.margin,
    );
  }

  private lastCentre(axis: number): number {
    const c = this.corners;
    return Math.floor(
      Math.max(c[axis], c[axis + 3], c[axis + 6], c[axis + 9], c[axis + 12], c[axis + 15]) -
        0.5 +
        OVERLAP +
        this.margin,
    );
  }

  /** Most of a long path runs through air or through what is already cut, and a look at the box says so quickly. */
  private mayMeetVoxels(lowZ: number, highZ: number): boolean {
    const { bits } = this.edit;
    const lowX = Math.max(0, this.firstCentre(0));
    const highX = Math.min(bits.dims[0] - 1, this.lastCentre(0));
    const lowY = Math.max(0, this.firstCentre(1));
    const highY = Math.min(bits.dims[1] - 1, this.lastCentre(1));
    if (lowX > highX || lowY > highY) return false;
    if (highX - lowX >= 32 || highY - lowY >= 32) return true;
    const mask = spanMask(0, highX - lowX);
    for (let z = lowZ; z <= highZ; z++) {
      for (let y = lowY; y <= highY; y++) if ((bits.word(lowX, y, z) & mask) !== 0) return true;
    }
    return false;
  }

  /** Fills `section` with the x and y of the hull's corners within the margin of a level, and says how many numbers that is. */
  private cutAt(level: number, edges: Uint8Array): number {
    const { corners, section, margin } = this;
    let count = 0;
    for (let at = 0; at < corners.length; at += 3) {
      if (Math.abs(corners[at + 2] - level) > margin + 2 * OVERLAP) continue;
      section[count++] = corners[at];
      section[count++] = corners[at + 1];
    }
    count = this.addCrossings(level - margin, edges, count);
    return margin > 0 ? this.addCrossings(level + margin, edges, count) : count;
  }

  private addCrossings(level: number, edges: Uint8Array, before: number): number {
    const { corners, section } = this;
    let count = before;
    for (let at = 0; at < edges.length; at += 2) {
      const a = 3 * edges[at];
      const b = 3 * edges[at + 1];
      if (corners[a + 2] < level === corners[b + 2] < level) continue;
      const fraction = (level - corners[a + 2]) / (corners[b + 2] - corners[a + 2]);
      section[count++] = corners[a] + fraction * (corners[b] - corners[a]);
      section[count++] = corners[a + 1] + fraction * (corners[b + 1] - corners[a + 1]);
    }
    return count;
  }

  private widenRows(a: number, b: number, first: number, last: number): void {
    const { section, left, right, margin } = this;
    const rise = section[b + 1] - section[a + 1];
    const run = section[b] - section[a];
    if (Math.abs(rise) <= 2 * OVERLAP) {
      for (let y = first; y <= last; y++) {
        left[y] = Math.min(left[y], section[a], section[b]);
        right[y] = Math.max(right[y], section[a], section[b]);
      }
      return;
    }
    const perRow = 1 / rise;
    for (let y = first; y <= last; y++) {
      for (let side = margin > 0 ? -1 : 1; side <= 1; side += 2) {
        const x = section[a] + run * Math.min(1, Math.max(0, (y + 0.5 + side * margin - section[a + 1]) * perRow));
        if (x < left[y]) left[y] = x;
        if (x > right[y]) right[y] = x;
      }
    }
  }
}
