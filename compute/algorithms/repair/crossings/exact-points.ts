import type { Surface } from '../../../geometry/distance/closest-point.ts';
import { type Vec3, vec3, vectorAt } from '../../../geometry/vector.ts';

/** Homogeneous whole numbers: a point's x, y, z and a weight above zero, or the coefficients of a plane. */
export type Exact = [bigint, bigint, bigint, bigint];

/** There is one object for each place, so two points are equal only if they are the same. */
export interface ExactPoint {
  /** The surface's vertex; new points are numbered after those. */
  id: number;
  exact: Exact;
  /** Rounded to float64. */
  near: Vec3;
}

export interface ExactTriangle {
  corners: ExactPoint[];
  /** Positive in front of the triangle. */
  plane: Exact;
  /** Of unit length, in float64. */
  normal: Vec3;
  /** The axis that the normal is nearest to, and the sign of the normal along it. */
  axis: number;
  facing: number;
}

/** Bits that `near` has below the largest coordinate before it is rounded, and its error as a fraction of that. */
const NEAR_BITS = 64;
const NEAR_ERROR = 2 ** -49;

export function signOf(value: bigint): number {
  return value > 0n ? 1 : value < 0n ? -1 : 0;
}

function heightOver(plane: Exact, { exact }: ExactPoint): bigint {
  return plane[0] * exact[0] + plane[1] * exact[1] + plane[2] * exact[2] + plane[3] * exact[3];
}

/** The plane through two points that runs along an axis. It is positive on their left, as seen from that axis. */
export function planeAlong({ exact: p }: ExactPoint, { exact: q }: ExactPoint, axis: number): Exact {
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  const plane: Exact = [0n, 0n, 0n, p[u] * q[v] - p[v] * q[u]];
  plane[u] = p[v] * q[3] - p[3] * q[v];
  plane[v] = p[3] * q[u] - p[u] * q[3];
  return plane;
}

/** Orders points by x, then y, then z, which is their order along any line. */
export function compare(one: ExactPoint, other: ExactPoint): number {
  for (let axis = 0; axis < 3 && one !== other; axis++) {
    const order =
      one.near[axis] - other.near[axis] || signOf(one.exact[axis] * other.exact[3] - other.exact[axis] * one.exact[3]);
    if (order !== 0) return order;
  }
  return 0;
}

/** A welded surface's vertices, and the points where its triangles meet, as rational numbers. */
export class ExactPoints {
  /** The new points, in order of their numbers. */
  readonly made: ExactPoint[] = [];
  private readonly vertices = new Map<number, ExactPoint>();
  private readonly triangles = new Map<number, ExactTriangle>();
  private readonly places = new Map<number, ExactPoint[]>();
  private readonly shift: number;
  /** The most by which `near` is off. */
  readonly error: number;

  constructor(private readonly surface: Surface) {
    let largest = 1e-30;
    for (let at = 0; at < surface.positions.length; at++) largest = Math.max(largest, Math.abs(surface.positions[at]));
    this.shift = NEAR_BITS - Math.ceil(Math.log2(largest));
    this.error = NEAR_ERROR * largest;
  }

  /** A new point is told from a vertex only if that vertex's triangle was asked for first. */
  triangle(index: number): ExactTriangle {
    const known = this.triangles.get(index);
    if (known) return known;
    const corners = vectorAt(this.surface.indices, index).map((vertex) => this.vertex(vertex));
    const [a, b, c] = corners.map(({ exact }) => exact);
    const [u, v] = [b, c].map((to) => [0, 1, 2].map((axis) => to[axis] * a[3] - a[axis] * to[3]));
    const [x, y, z] = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
    const plane: Exact = [x * a[3], y * a[3], z * a[3], -(x * a[0] + y * a[1] + z * a[2])];
    const large = [x, y, z].map(Number);
    const size = Math.hypot(...large);
    const axis = large.map(Math.abs).indexOf(Math.max(...large.map(Math.abs)));
    const triangle = { corners, plane, normal: vec3((at) => large[at] / size), axis, facing: signOf(plane[axis]) };
    this.triangles.set(index, triangle);
    return triangle;
  }

  /** Where the line through two points meets a plane that it crosses. */
  meeting(from: ExactPoint, to: ExactPoint, plane: Exact): ExactPoint {
    let [start, end] = [heightOver(plane, from), heightOver(plane, to)];
    if (start * to.exact[3] < end * from.exact[3]) [start, end] = [-start, -end];
    const exact = from.exact.map((value, at) => start * to.exact[at] - end * value) as Exact;
    const point = this.pointAt(exact, this.surface.positions.length / 3 + this.made.length);
    const same = this.register(point);
    if (same === point) this.made.push(point);
    return same;
  }

  /** A triangle's centroid, which gets no number. */
  centreOf(corners: ExactPoint[]): ExactPoint {
    const [a, b, c] = corners.map(({ exact }) => exact);
    const sum = a.map((_, at) => (a[at] * b[3] + b[at] * a[3]) * c[3] + c[at] * a[3] * b[3]);
    return this.pointAt(sum as Exact, -1);
  }

  /** 1 if three points run anticlockwise as seen from an axis, -1 if clockwise, and 0 if they lie in a line. */
  turn(a: ExactPoint, b: ExactPoint, c: ExactPoint, axis: number): number {
    if (a === b || b === c || c === a) return 0;
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    const bu = b.near[u] - a.near[u];
    const bv = b.near[v] - a.near[v];
    const cu = c.near[u] - a.near[u];
    const cv = c.near[v] - a.near[v];
    const area = bu * cv - bv * cu;
    const doubt = this.error * (Math.abs(bu) + Math.abs(bv) + Math.abs(cu) + Math.abs(cv) + this.error);
    return Math.abs(area) > doubt ? Math.sign(area) : signOf(heightOver(planeAlong(a, b, axis), c));
  }

  /** 1 if a point lies in front of a triangle, -1 if behind it, and 0 if in its plane. */
  side({ corners, normal, plane }: ExactTriangle, point: ExactPoint): number {
    if (corners.includes(point)) return 0;
    const [from, to] = [corners[0].near, point.near];
    const height = normal[0] * (to[0] - from[0]) + normal[1] * (to[1] - from[1]) + normal[2] * (to[2] - from[2]);
    return Math.abs(height) > 4 * this.error ? Math.sign(height) : signOf(heightOver(plane, point));
  }

  pointNumbered(id: number): ExactPoint {
    return this.made[id - this.surface.positions.length / 3] ?? this.vertex(id);
  }

  private vertex(id: number): ExactPoint {
    const known = this.vertices.get(id);
    if (known) return known;
    const place = vectorAt(this.surface.positions, id);
    let weight = 1;
    for (const value of place) while (!Number.isInteger(value * weight)) weight *= 4;
    const point = this.pointAt([...place, 1].map((value) => BigInt(value * weight)) as Exact, id);
    this.vertices.set(id, point);
    this.register(point);
    return point;
  }

  /** `near` depends on the place alone, and not on the numbers that stand for it. */
  private pointAt(exact: Exact, id: number): ExactPoint {
    const [bits, unit] = [BigInt(this.shift), 2 ** -this.shift];
    return { id, exact, near: vec3((axis) => Number((exact[axis] << bits) / exact[3]) * unit) };
  }

  /** The first point at the same place. */
  private register(point: ExactPoint): ExactPoint {
    const key = point.near[0] + Math.SQRT2 * point.near[1] + Math.PI * point.near[2];
    const others = this.places.get(key);
    const same = others?.find((other) => compare(point, other) === 0);
    if (same) return same;
    if (others) others.push(point);
    else this.places.set(key, [point]);
    return point;
  }
}
