import type { HalfEdges } from '../../geometry/topology/half-edges.ts';
import { NONE } from '../../geometry/topology/surface.ts';
import { nextCorner, previousCorner, triangleOf } from '../../geometry/topology/triangles.ts';
import { JUNCTION, type Outlined } from './features.ts';
import type { SurfaceFollower } from './surface-follower.ts';

/** As fractions of the length that an edge should have. */
const LONG = 4 / 3;
const SHORT = 4 / 5;
/** How far a collapse may leave its vertex from the surface, as such a fraction. */
const MAX_LOSS = 0.2;
/** The same for a move or a flip, of which there are many more. */
const SLIGHT_LOSS = 0.1;
/** Of the angle by which one step may turn a triangle, and of the fold that a flip may make. */
const TURN_COSINE = 0.5;
const FOLD_COSINE = 0.87;
/** Of the bend at which a line has a corner. */
const CORNER_COSINE = 0.85;
/** A triangle whose doubled area is under this fraction of its longest side's square faces no way. */
const FLAT = 1e-6;
/** No step makes a triangle thinner than this, by the same measure. */
const SLIVER = 0.02;
/** A flip that evens the valences may not make a triangle thinner than this, by the same measure. */
const THIN = 0.35;
const [INNER, ON_LINE, FIXED] = [0, 1, 2];

/** The four steps of isotropic remeshing (Botsch and Kobbelt, 2004). Each takes a run of sides or vertices. */
export class Remesher {
  readonly mesh: HalfEdges;
  readonly points: number[] = [];
  /** The length that the edges at each vertex should have. */
  readonly sizes: number[];
  private readonly kinds: number[];
  /** What `normalOn` found: a unit normal, the doubled area, and that over the longest side's square. */
  private readonly normal = new Float64Array(5);

  constructor(
    { mesh, pointOf }: Outlined,
    positions: Float32Array,
    private readonly follower: SurfaceFollower,
    edge: number,
    /** The shape is kept as by edges of this length, if longer ones are asked for. */
    private readonly detail: number,
  ) {
    this.mesh = mesh;
    const uses = new Uint32Array(positions.length / 3);
    for (const point of pointOf) {
      this.points.push(positions[3 * point], positions[3 * point + 1], positions[3 * point + 2]);
      uses[point]++;
    }
    this.sizes = pointOf.map(() => edge);
    this.kinds = pointOf.map((point) => (uses[point] > 1 ? FIXED : INNER));
    for (let side = 0; side < mesh.marks.length; side++)
      if (mesh.marks[side] !== 0)
        for (const vertex of [mesh.corners[side], mesh.endOf(side)]) this.markOn(vertex, mesh.marks[side]);
  }

  /** Halves a side's edge if it is long. Longer edges of its triangles go first, which makes no slivers (Rivara, 1984). */
  split(side: number): void {
    const { mesh, points, sizes } = this;
    while (mesh.corners[side] !== NONE && this.stretchOf(mesh.corners[side], mesh.endOf(side)) > LONG) {
      let longest = side;
      for (let last = NONE; last !== longest; ) {
        last = longest;
        longest = this.longestOf(last);
        if (longest === last && mesh.twins[last] !== NONE) {
          const across = this.longestOf(mesh.twins[last]);
          if (across !== mesh.twins[last]) longest = across;
        }
      }
      const from = mesh.corners[longest];
      const to = mesh.endOf(longest);
      for (let axis = 0; axis < 3; axis++) points.push((points[3 * from + axis] + points[3 * to + axis]) / 2);
      const vertex = sizes.push((sizes[from] + sizes[to]) / 2) - 1;
      this.kinds.push(INNER);
      this.markOn(vertex, mesh.marks[longest]);
      mesh.split(longest, vertex);
      // Without flips, the slivers of a drawn part would be cut into very many more.
      mesh.flipWhile(mesh.around(vertex).map(nextCorner), (outer) => this.isBetterFlipped(outer, false));
    }
  }

  /** Merges the ends of a side's edge if it is short, and if the shape and its lines allow. */
  collapse(side: number): void {
    const { mesh, kinds } = this;
    const from = mesh.corners[side];
    const to = mesh.endOf(side);
    if (from === NONE || mesh.twins[side] > side || this.stretchOf(from, to) >= SHORT) return;
    if (kinds[from] === INNER && kinds[to] === INNER && this.merge(side, from, to, 0.5)) return;
    if (!this.merge(side, from, to, 0)) this.merge(side, to, from, 0);
  }

  /** Flips a side's edge if that brings its four vertices nearer to six neighbours, or mends a thin triangle. */
  flip(side: number, excess: Int32Array): void {
    const { mesh } = this;
    const twin = mesh.twins[side];
    if (mesh.corners[side] === NONE || twin < side || mesh.marks[side] !== 0) return;
    const from = mesh.corners[side];
    const to = mesh.corners[twin];
    const one = mesh.apexOf(side);
    const other = mesh.apexOf(twin);
    if (!this.isBetterFlipped(side, excess[from] + excess[to] - excess[one] - excess[other] > 2)) return;
    mesh.flip(side);
    excess[from]--;
    excess[to]--;
    excess[one]++;
    excess[other]++;
  }

  /** For each vertex, how many more triangles it has than the six, or three on a border, that it should have. */
  excesses(): Int32Array {
    const { corners, twins } = this.mesh;
    const excess = new Int32Array(this.sizes.length).fill(-6);
    for (let side = 0; side < corners.length; side++)
      if (corners[side] !== NONE) excess[corners[side]] += twins[side] === NONE ? 4 : 1;
    return excess;
  }

  /** Moves a vertex to the middle of its triangles, and from there on to the given surface. */
  relax(vertex: number): void {
    const { mesh, points, normal, follower } = this;
    if (this.kinds[vertex] !== INNER) return;
    const sides = mesh.around(vertex);
    if (sides.length === 0) return;
    let x = 0;
    let y = 0;
    let z = 0;
    let total = 0;
    for (const side of sides) {
      const a = mesh.endOf(side);
      const b = mesh.apexOf(side);
      this.normalOn(vertex, a, b);
      x += normal[3] * (points[3 * a] + points[3 * b]);
      y += normal[3] * (points[3 * a + 1] + points[3 * b + 1]);
      z += normal[3] * (points[3 * a + 2] + points[3 * b + 2]);
      total += 2 * normal[3];
    }
    if (!(total > 0)) return;
    const start = mesh.sources[triangleOf(sides[0])];
    let home = follower.find(x / total, y / total, z / total, start);
    if (!this.keepsFacing(sides, NONE, follower.place, SLIGHT_LOSS * Math.min(this.sizes[vertex], this.detail))) {
      home = follower.follow(points[3 * vertex], points[3 * vertex + 1], points[3 * vertex + 2], home);
      if (!this.keepsFacing(sides, NONE, follower.place)) return;
    }
    for (let axis = 0; axis < 3; axis++) points[3 * vertex + axis] = follower.place[axis];
    for (const side of sides) mesh.sources[triangleOf(side)] = home;
  }

  isOnLine(vertex: number): boolean {
    return this.kinds[vertex] !== INNER;
  }

  distance(from: number, to: number): number {
    const { points } = this;
    const x = points[3 * from] - points[3 * to];
    const y = points[3 * from + 1] - points[3 * to + 1];
    const z = points[3 * from + 2] - points[3 * to + 2];
    return Math.sqrt(x * x + y * y + z * z);
  }

  private markOn(vertex: number, mark: number): void {
    if (mark !== 0) this.kinds[vertex] = Math.max(this.kinds[vertex], mark === JUNCTION ? FIXED : ON_LINE);
  }

  private stretchOf(from: number, to: number): number {
    return (2 * this.distance(from, to)) / (this.sizes[from] + this.sizes[to]);
  }

  /** The longest side of a side's triangle; itself in a tie. */
  private longestOf(side: number): number {
    const { mesh } = this;
    const apex = mesh.apexOf(side);
    const next = this.distance(mesh.endOf(side), apex);
    const previous = this.distance(apex, mesh.corners[side]);
    if (this.distance(mesh.corners[side], mesh.endOf(side)) >= Math.max(next, previous)) return side;
    return next > previous ? nextCorner(side) : previousCorner(side);
  }

  /** Merges `gone` into `kept`, which moves by `share` of the way to it. False if that would harm the mesh. */
  private merge(side: number, gone: number, kept: number, share: number): boolean {
    const { mesh, points, sizes, kinds } = this;
    if (kinds[gone] === FIXED || (kinds[gone] === ON_LINE && mesh.marks[side] === 0)) return false;
    const place = [0, 1, 2].map((axis) => (1 - share) * points[3 * kept + axis] + share * points[3 * gone + axis]);
    const size = Math.min(sizes[gone], sizes[kept]);
    const goneSides = mesh.around(gone);
    if (!this.staysShort(goneSides, place, size)) return false;
    const keptSides = mesh.around(kept);
    if (share > 0 && !this.staysShort(keptSides, place, size)) return false;
    if (kinds[gone] === ON_LINE && !this.isStraight(gone, goneSides, side)) return false;
    if (!this.staysManifold(side, goneSides, keptSides)) return false;
    if (!this.keepsFacing(goneSides, kept, place, MAX_LOSS * Math.min(size, this.detail))) return false;
    if (share > 0 && !this.keepsFacing(keptSides, gone, place, MAX_LOSS * Math.min(size, this.detail))) return false;
    mesh.collapse(side, gone);
    for (let axis = 0; axis < 3; axis++) points[3 * kept + axis] = place[axis];
    sizes[kept] = size;
    return true;
  }

  private staysShort(sides: number[], place: number[], size: number): boolean {
    const { mesh, points, sizes } = this;
    const isNear = (vertex: number): boolean =>
      (points[3 * vertex] - place[0]) ** 2 +
        (points[3 * vertex + 1] - place[1]) ** 2 +
        (points[3 * vertex + 2] - place[2]) ** 2 <=
      ((LONG * (size + sizes[vertex])) / 2) ** 2;
    for (const side of sides) {
      if (!isNear(mesh.endOf(side))) return false;
      if (mesh.twins[previousCorner(side)] === NONE && !isNear(mesh.apexOf(side))) return false;
    }
    return true;
  }

  /** Whether a vertex is on just one line, which has no corner there and closes no triangle with `along`. */
  private isStraight(vertex: number, sides: number[], along: number): boolean {
    const { mesh } = this;
    const ends: number[] = [];
    for (const side of sides) {
      if (mesh.marks[side] !== 0) ends.push(mesh.endOf(side));
      if (mesh.twins[previousCorner(side)] === NONE) ends.push(mesh.apexOf(side));
    }
    for (const wing of [along, mesh.twins[along]])
      if (wing !== NONE && mesh.marks[nextCorner(wing)] !== 0 && mesh.marks[previousCorner(wing)] !== 0) return false;
    if (ends.length !== 2) return false;
    const [one, other] = ends.map((end) => this.distance(vertex, end));
    return this.distance(ends[0], ends[1]) ** 2 - one ** 2 - other ** 2 >= 2 * CORNER_COSINE * one * other;
  }

  /** The link condition: an edge's ends have no neighbour in common but the far corners of its triangles. */
  private staysManifold(side: number, ones: number[], others: number[]): boolean {
    const { mesh } = this;
    const twin = mesh.twins[side];
    if (ones.length + others.length <= (twin === NONE ? 2 : 6)) return false;
    const [from, to, left] = [mesh.corners[side], mesh.endOf(side), mesh.apexOf(side)];
    const right = twin === NONE ? NONE : mesh.apexOf(twin);
    const isShared = (vertex: number): boolean => {
      if (vertex === from || vertex === to || vertex === left || vertex === right) return false;
      for (const other of others) if (mesh.endOf(other) === vertex || mesh.apexOf(other) === vertex) return true;
      return false;
    };
    for (const one of ones) {
      if (isShared(mesh.endOf(one))) return false;
      if (mesh.twins[previousCorner(one)] === NONE && isShared(mesh.apexOf(one))) return false;
    }
    return true;
  }

  /**
   * Whether the triangles round a vertex, but for those that also have `except`, face much as before with the vertex at
   * `place`, and pass within `loss` of where it was.
   */
  private keepsFacing(sides: number[], except: number, place: ArrayLike<number>, loss = Infinity): boolean {
    const { mesh, points, normal } = this;
    const vertex = mesh.corners[sides[0]];
    const x = points[3 * vertex];
    const y = points[3 * vertex + 1];
    const z = points[3 * vertex + 2];
    for (const side of sides) {
      const a = mesh.endOf(side);
      const b = mesh.apexOf(side);
      if (a === except || b === except) continue;
      this.normalOn(vertex, a, b);
      const oldX = normal[0];
      const oldY = normal[1];
      const oldZ = normal[2];
      const oldShape = normal[4];
      this.normalAt(place[0], place[1], place[2], a, b);
      if (Math.abs(normal[0] * (x - place[0]) + normal[1] * (y - place[1]) + normal[2] * (z - place[2])) > loss)
        return false;
      if (oldShape < FLAT) continue;
      if (
        normal[4] < Math.min(oldShape, SLIVER) ||
        normal[0] * oldX + normal[1] * oldY + normal[2] * oldZ < TURN_COSINE
      )
        return false;
    }
    return true;
  }

  private isBetterFlipped(side: number, evensValences: boolean): boolean {
    const { mesh, normal } = this;
    const from = mesh.corners[side];
    const to = mesh.endOf(side);
    const one = mesh.apexOf(side);
    const other = mesh.apexOf(mesh.twins[side]);
    if (!evensValences && this.distance(one, other) >= this.distance(from, to)) return false;
    const oldFold = this.foldOf(from, to, one, other);
    const oldShape = normal[4];
    if (!evensValences && oldShape > THIN) return false;
    const fold = this.foldOf(other, one, from, to);
    if (normal[4] <= (evensValences ? Math.min(THIN, oldShape) : oldShape) || one === other) return false;
    const leastFold = oldShape < FLAT ? FOLD_COSINE : Math.min(oldFold, FOLD_COSINE);
    if (fold < leastFold) return false;
    if (mesh.sideBetween(one, other) !== NONE) return false;
    const [start, loss] = [mesh.sources[triangleOf(side)], SLIGHT_LOSS * Math.min(this.sizes[from], this.detail)];
    const gap = this.gapUnder(one, other, start);
    return gap <= loss || gap <= this.gapUnder(from, to, start);
  }

  /** How far the middle between two vertices is from the given surface. */
  private gapUnder(from: number, to: number, start: number): number {
    const { points, follower } = this;
    const x = (points[3 * from] + points[3 * to]) / 2;
    const y = (points[3 * from + 1] + points[3 * to + 1]) / 2;
    const z = (points[3 * from + 2] + points[3 * to + 2]) / 2;
    follower.find(x, y, z, start);
    return Math.hypot(x - follower.place[0], y - follower.place[1], z - follower.place[2]);
  }

  /** The cosine of the bend between the two triangles on an edge. It leaves the thinner one's shape in `normal`. */
  private foldOf(from: number, to: number, one: number, other: number): number {
    const { normal } = this;
    this.normalOn(from, to, one);
    const x = normal[0];
    const y = normal[1];
    const z = normal[2];
    const shape = normal[4];
    this.normalOn(to, from, other);
    normal[4] = Math.min(shape, normal[4]);
    return x * normal[0] + y * normal[1] + z * normal[2];
  }

  private normalOn(vertex: number, a: number, b: number): void {
    const { points } = this;
    this.normalAt(points[3 * vertex], points[3 * vertex + 1], points[3 * vertex + 2], a, b);
  }

  private normalAt(x: number, y: number, z: number, a: number, b: number): void {
    const { points, normal } = this;
    const ux = points[3 * a] - x;
    const uy = points[3 * a + 1] - y;
    const uz = points[3 * a + 2] - z;
    const vx = points[3 * b] - x;
    const vy = points[3 * b + 1] - y;
    const vz = points[3 * b + 2] - z;
    const nx = uy * vz - uz * vy;
    const ny = uz * vx - ux * vz;
    const nz = ux * vy - uy * vx;
    const area = Math.sqrt(nx * nx + ny * ny + nz * nz);
    const each = area > 0 ? 1 / area : 0;
    const across = (ux - vx) ** 2 + (uy - vy) ** 2 + (uz - vz) ** 2;
    normal[0] = nx * each;
    normal[1] = ny * each;
    normal[2] = nz * each;
    normal[3] = area;
    normal[4] = area && area / Math.max(ux * ux + uy * uy + uz * uz, vx * vx + vy * vy + vz * vz, across);
  }
}
