import { UsageError } from '../../core/errors.ts';
import { cross, dot, length, normalize, scale, subtract, type Vec3, vectorsIn } from '../../geometry/vector.ts';

/** The polygon is cut into this many bands, so that a point meets only the few edges in its own. */
const BANDS = 256;

/** All that lies behind or before a flat outline: a prism, or from an eye a cone. */
export class OutlineRegion {
  /** The eye, or else the outline's first corner. */
  private readonly apex: Vec3;
  private readonly axes: [Vec3, Vec3, Vec3];
  private readonly low: number;
  private readonly bandsPerUnit: number;
  /** u and v of both ends of each edge that reaches into the band. */
  private readonly bands: number[][] = Array.from({ length: BANDS + 1 }, () => []);

  constructor(
    outline: number[],
    private readonly eye?: Vec3,
  ) {
    if (outline.length < 9 || outline.length % 3 !== 0)
      throw new UsageError('an outline needs three or more corners, each of three numbers');
    const corners = vectorsIn(outline);
    const offsets = corners.map((corner) => subtract(corner, corners[0]));
    const longest = (vectors: Vec3[]): Vec3 =>
      vectors.reduce((best, vector) => (length(vector) > length(best) ? vector : best));
    const along = normalize(longest(offsets));
    const normal = normalize(longest(offsets.map((offset) => cross(along, offset))));
    this.apex = eye ?? corners[0];
    const distance = eye ? dot(subtract(corners[0], eye), normal) : 1;
    if (!normal.every(Number.isFinite) || distance === 0) throw new UsageError('the outline encloses nothing');
    this.axes = [along, cross(normal, along), scale(normal, Math.sign(distance))];

    const flat = corners.map((corner) => {
      const [u, v, depth] = this.axes.map((axis) => dot(subtract(corner, this.apex), axis));
      return eye ? [u / depth, v / depth] : [u, v];
    });
    this.low = flat.reduce((least, [, v]) => Math.min(least, v), Infinity);
    this.bandsPerUnit = BANDS / (flat.reduce((most, [, v]) => Math.max(most, v), -Infinity) - this.low);
    for (const [index, from] of flat.entries()) {
      const to = flat[(index + 1) % flat.length];
      const [first, last] = [Math.min(from[1], to[1]), Math.max(from[1], to[1])].map((v) =>
        Math.floor((v - this.low) * this.bandsPerUnit),
      );
      for (let band = first; band <= last; band++) this.bands[band].push(...from, ...to);
    }
  }

  /** 1 for each x, y, z triple that is inside. */
  mark(triples: ArrayLike<number>): Uint8Array {
    const [[ux, uy, uz], [vx, vy, vz], [wx, wy, wz]] = this.axes;
    const [dx, dy, dz] = scale(this.apex, -1);
    const marks = new Uint8Array(triples.length / 3);
    for (let i = 0; i < marks.length; i++) {
      const x = triples[3 * i] + dx;
      const y = triples[3 * i + 1] + dy;
      const z = triples[3 * i + 2] + dz;
      const depth = this.eye ? x * wx + y * wy + z * wz : 1;
      if (depth > 0) marks[i] = this.holds((x * ux + y * uy + z * uz) / depth, (x * vx + y * vy + z * vz) / depth);
    }
    return marks;
  }

  private holds(u: number, v: number): number {
    const band = Math.floor((v - this.low) * this.bandsPerUnit);
    if (!(band >= 0 && band <= BANDS)) return 0;
    const edges = this.bands[band];
    let crossings = 0;
    for (let at = 0; at < edges.length; at += 4) {
      const fraction = (v - edges[at + 1]) / (edges[at + 3] - edges[at + 1]);
      if (edges[at + 1] > v !== edges[at + 3] > v && u < edges[at] + fraction * (edges[at + 2] - edges[at]))
        crossings++;
    }
    return crossings & 1;
  }
}
