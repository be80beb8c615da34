import { cross, length, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { PlaneFit } from '../spatial/plane-fit.ts';
import { Nearest, type PointTree } from '../spatial/point-tree.ts';

const NEIGHBOURS = 16;
/** Lines and planes are tried through a place and so many of its nearest neighbours. */
const TRIED = 4;
/** A neighbour may be this fraction of its distance off one, and so many spacings more; so many must be that near. */
const LINE = { slope: 0.05, slack: 0.6, support: 5 };
const PLANE = { slope: 0.12, slack: 0.4, support: 12, breadth: 0.12 };
/** A place is among its neighbours if the nearest is within this fraction of the farthest. */
const AMONG = 0.6;
/** Neighbours of which half are this nearly as far as the farthest are one clump, which any two strays make a plane with. */
const CLUMPED = 0.95;

/**
 * Tells whether a place lies on a line or a plane with its neighbours, however far apart they are. Strays that are
 * scattered through the air do so about once in a thousand.
 */
export class SparseStructure {
  /** To the fourth neighbour of the place that was last looked at. */
  reach = 0;
  private readonly nearest = new Nearest(NEIGHBOURS + 1);
  /** x, y, z and the distance of each neighbour. */
  private readonly offsets = new Float64Array(4 * NEIGHBOURS);
  private readonly supporters = new Int32Array(NEIGHBOURS);
  private readonly fit = new PlaneFit();
  private count = 0;

  /** The tree holds the places that are asked about, too. */
  constructor(private readonly tree: PointTree) {}

  shapeAt(x: number, y: number, z: number): 'line' | 'plane' | undefined {
    const { nearest, offsets } = this;
    const { points } = this.tree;
    nearest.clear();
    this.tree.search(x, y, z, nearest);
    this.count = 0;
    for (let rank = 1; rank <= NEIGHBOURS && nearest.indices[rank] >= 0; rank++) {
      const [from, to] = [3 * nearest.indices[rank], 4 * this.count++];
      offsets[to] = points[from] - x;
      offsets[to + 1] = points[from + 1] - y;
      offsets[to + 2] = points[from + 2] - z;
      offsets[to + 3] = Math.sqrt(nearest.distances[rank]);
    }
    if (this.count < LINE.support || offsets[3] > AMONG * offsets[4 * this.count - 1]) return undefined;
    this.reach = offsets[4 * 3 + 3];
    const isOverClump = offsets[4 * (this.count >> 1) - 1] > CLUMPED * offsets[4 * this.count - 1];
    for (let one = 1; one < TRIED && !isOverClump; one++)
      for (let other = 0; other < one; other++) if (this.isPlane(4 * one, 4 * other)) return 'plane';
    for (let one = 0; one < TRIED; one++) if (this.isLine(4 * one)) return 'line';
    return undefined;
  }

  private isLine(through: number): boolean {
    const { offsets } = this;
    let support = 0;
    for (let at = 0; at < 4 * this.count; at += 4) {
      const along =
        (offsets[at] * offsets[through] +
          offsets[at + 1] * offsets[through + 1] +
          offsets[at + 2] * offsets[through + 2]) /
        offsets[through + 3];
      const apart = Math.abs(along - offsets[through + 3]);
      const off = LINE.slope * offsets[at + 3] + LINE.slack;
      // Seen from far off, a clump is in line with anything, so neighbours must be spread along the line.
      const isSpread = at === through || apart > 0.25 * offsets[through + 3];
      if (isSpread && offsets[at + 3] ** 2 - along * along <= off * off) support++;
    }
    return support >= LINE.support;
  }

  private isPlane(a: number, b: number): boolean {
    const { offsets, supporters, fit } = this;
    const x = offsets[a + 1] * offsets[b + 2] - offsets[a + 2] * offsets[b + 1];
    const y = offsets[a + 2] * offsets[b] - offsets[a] * offsets[b + 2];
    const z = offsets[a] * offsets[b + 1] - offsets[a + 1] * offsets[b];
    const size = Math.sqrt(x * x + y * y + z * z);
    let support = 0;
    for (let at = 0; at < 4 * this.count; at += 4) {
      const height = Math.abs(x * offsets[at] + y * offsets[at + 1] + z * offsets[at + 2]);
      if (height < size * (PLANE.slope * offsets[at + 3] + PLANE.slack))
        supporters[support++] = this.nearest.indices[1 + at / 4];
    }
    // Any place lies on a plane with one line, such as a wire or a scanner's ring.
    return (
      support >= PLANE.support &&
      fit.fit(this.tree.points, support, supporters) &&
      fit.variances[1] > PLANE.breadth * fit.variances[2]
    );
  }
}

/** Whether a place is in line with the two nearest of some that lie on lines, as at a wire's end, and not far from them. */
export function continuesLine(lines: PointTree, place: Vec3): boolean {
  const nearest = new Nearest(2);
  nearest.clear();
  lines.search(...place, nearest);
  if (nearest.indices[1] < 0) return false;
  const [near, next] = Array.from(nearest.indices, (index) => vectorAt(lines.points, index));
  const [step, offset] = [subtract(near, next), subtract(place, near)];
  const off = length(cross(step, offset)) / length(step);
  return length(offset) < LINE.support * length(step) && off < LINE.slope * length(offset) + LINE.slack;
}
