import { distanceToTriangle, type Surface } from '../../geometry/distance/closest-point.ts';
import { add, cross, dot, length, scale, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import type { Bvh } from './bvh.ts';

/** A triangle that needs more pieces than this, plus so many for each of the other surface's, is given up on. */
const [MAX_PIECES, MAX_PIECES_PER_TRIANGLE] = [20_000, 30];
const MAX_DEPTH = 200;

/**
 * Bounds the distance from whole triangles, not just from samples, to another surface. Distance to one
 * triangle is convex, so a polygon whose corners are all near the same triangle is near it throughout.
 * A polygon that spans several is cut along their edges until each piece lies over one.
 */
export class FarthestPoint {
  /** The greatest distance that was measured in the last search, and where. */
  distance = 0;
  point: Vec3 = [0, 0, 0];
  private hint = 0;

  constructor(
    private readonly from: Surface,
    private readonly to: Bvh,
  ) {}

  /** Whether it is proven that all of the triangle is within `limit`. */
  isWithin(triangle: number, limit: number, hint = this.hint): boolean {
    return (
      this.isNearOne(triangle, hint, limit) || (this.search(triangle, limit, hint, false) && this.distance <= limit)
    );
  }

  /** The triangle's greatest distance, to within 0.1%, or `known` if that is more. */
  raise(triangle: number, known: number, hint = this.hint): number {
    if (this.isNearOne(triangle, hint, known)) return known;
    this.search(triangle, known, hint, true);
    return Math.max(known, this.distance);
  }

  private isNearOne(triangle: number, other: number, limit: number): boolean {
    const { positions, indices } = this.from;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      const at = 3 * indices[corner];
      if (
        distanceToTriangle(this.to.surface, other, positions[at], positions[at + 1], positions[at + 2]) >
        limit * limit
      )
        return false;
    }
    return true;
  }

  /** False if it stopped before every piece was settled. */
  private search(triangle: number, limit: number, hint: number, raisesLimit: boolean): boolean {
    const { positions, indices } = this.from;
    const pending = [
      { polygon: [0, 1, 2].map((corner) => vectorAt(positions, indices[3 * triangle + corner])), hint, depth: 0 },
    ];
    const maxPieces = MAX_PIECES + MAX_PIECES_PER_TRIANGLE * this.to.order.length;
    this.distance = 0;
    for (let pieces = 0, piece = pending.pop(); piece; piece = pending.pop(), pieces++) {
      const { polygon, depth } = piece;
      const centre = scale(polygon.reduce(add), 1 / polygon.length);
      const nearest = this.measure(centre, piece.hint);
      const gaps = polygon.map(([x, y, z]) => Math.sqrt(distanceToTriangle(this.to.surface, nearest, x, y, z)));
      const worst = Math.max(...gaps);
      const bound = (): number => (raisesLimit ? 1.001 * Math.max(limit, this.distance) : limit);
      if (worst <= bound()) continue;
      const farCorner = polygon[gaps.indexOf(worst)];
      this.measure(farCorner, nearest);
      if (worst <= bound()) continue;
      if (this.distance > bound() || pieces > maxPieces || depth > MAX_DEPTH) return false;
      for (const part of this.split(polygon, centre, farCorner, nearest))
        pending.push({ polygon: part, hint: nearest, depth: depth + 1 });
    }
    return true;
  }

  private measure(point: Vec3, hint: number): number {
    this.hint = this.to.nearest(point[0], point[1], point[2], hint);
    const distance = Math.sqrt(this.to.distanceSquared);
    if (distance > this.distance) [this.distance, this.point] = [distance, point];
    return this.hint;
  }

  /** Along the edge of `nearest` that the far corner is furthest beyond, if that cuts the polygon; otherwise in half. */
  private split(polygon: Vec3[], centre: Vec3, farCorner: Vec3, nearest: number): Vec3[][] {
    const { positions, indices } = this.to.surface;
    const corners = [0, 1, 2].map((corner) => vectorAt(positions, indices[3 * nearest + corner]));
    const normal = cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0]));
    let [through, outward] = [centre, subtract(farCorner, centre)];
    let furthest = 1e-3 * length(outward);
    for (const [index, corner] of corners.entries()) {
      const across = cross(subtract(corners[(index + 1) % 3], corner), normal);
      const beyond = dot(subtract(farCorner, corner), across) / length(across);
      if (beyond > furthest && dot(subtract(centre, corner), across) < 0)
        [furthest, through, outward] = [beyond, corner, across];
    }
    return cutPolygon(polygon, through, outward);
  }
}

function cutPolygon(polygon: Vec3[], through: Vec3, normal: Vec3): Vec3[][] {
  const heights = polygon.map((point) => dot(subtract(point, through), normal));
  const sides: Vec3[][] = [[], []];
  for (const [index, point] of polygon.entries()) {
    const next = (index + 1) % polygon.length;
    sides[Number(heights[index] > 0)].push(point);
    if (heights[index] > 0 === heights[next] > 0) continue;
    const crossing = add(
      point,
      scale(subtract(polygon[next], point), heights[index] / (heights[index] - heights[next])),
    );
    for (const side of sides) side.push(crossing);
  }
  return sides.filter((side) => side.length > 0);
}
