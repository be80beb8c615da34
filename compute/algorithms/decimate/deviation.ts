import { areaVector, closest, distanceToTriangle, type Surface } from '../../geometry/distance/closest-point.ts';
import { type Vec3, vec3, vectorAt } from '../../geometry/vector.ts';
import type { Bvh } from '../spatial/bvh.ts';
import { type Edit, isGone, swapEdit } from './edit.ts';

/** Where on a triangle its distance to the original is taken, as the weights of its second and third corners. */
// biome-ignore format: a row for the centre, the corners, the midpoints, and then the places between those
const PROBES: readonly number[] = [
  1 / 3, 1 / 3,
  0, 0, 1, 0, 0, 1,
  0.5, 0, 0.5, 0.5, 0, 0.5,
  0.25, 0, 0.75, 0, 0.75, 0.25, 0.25, 0.75, 0, 0.75, 0, 0.25, 1 / 6, 1 / 6, 2 / 3, 1 / 6, 1 / 6, 2 / 3,
];
const COARSE_PROBES = 7;
/** A mesh with at most this many triangles has large ones, and gets every probe. */
const MAX_FINELY_PROBED = 2000;
/** A triangle may face this far from the original under it, as a cosine, unless one that it replaces faced further. */
const MIN_FACING = 0.5;

/** The two ends of a distance. */
export interface Gap {
  onMesh: Vec3;
  onOriginal: Vec3;
}

/**
 * The two-sided distance between a mesh and its original, by triangle, kept up to date through edits. Each point of
 * the original is listed under the triangle nearest to it, and each triangle is probed at a few places.
 */
export class Deviation {
  readonly errors: Float32Array;
  /** Distances computed so far, with a search of the original counted as many. It measures the work done. */
  work = 0;
  private readonly firstPoints: Int32Array;
  private readonly nextPoints: Int32Array;
  /** A triangle of the original near each vertex, where searches start. */
  private readonly hints: Int32Array;
  private readonly facings: Float32Array;
  private readonly probeCount: number;
  private readonly probe = new Float64Array(3);
  private readonly normal = new Float64Array(3);
  private readonly otherNormal = new Float64Array(3);
  private hint = 0;
  /** Of the triangle that was last probed: its farthest probe, and its cosine with the original. */
  private farthestProbe = 0;
  private facing = 1;

  constructor(
    private readonly surface: Surface,
    triangleCount: number,
    readonly original: Bvh,
    private readonly points: Float32Array,
    nearest: Uint32Array,
  ) {
    const slots = surface.indices.length / 3;
    this.errors = new Float32Array(slots);
    this.facings = new Float32Array(slots);
    this.firstPoints = new Int32Array(slots).fill(-1);
    this.nextPoints = new Int32Array(nearest.length);
    this.hints = new Int32Array(surface.positions.length / 3).fill(-1);
    this.probeCount = triangleCount > MAX_FINELY_PROBED ? COARSE_PROBES : PROBES.length / 2;
    for (let point = 0; point < nearest.length; point++) this.list(point, nearest[point]);
  }

  /** Adds a triangle's own distance from the original to its error. Distances under `floor` do not matter. */
  measure(triangle: number, floor: number): void {
    if (isGone(this.surface, triangle)) return;
    this.errors[triangle] = Math.max(
      this.errors[triangle],
      this.probed(triangle, Math.max(floor, this.errors[triangle]), Infinity),
    );
    this.facings[triangle] = this.facing;
  }

  largestOf(triangles: number[]): number {
    return triangles.reduce((most, triangle) => Math.max(most, this.errors[triangle]), 0);
  }

  /** The largest error in the edit's triangles if it were made, but at least `floor`. Infinity if that is over `limit`. */
  after(edit: Edit, floor: number, limit: number): number {
    const { surface, facings } = this;
    let leastFacing = MIN_FACING;
    for (const triangle of edit.triangles)
      if (!isGone(surface, triangle)) leastFacing = Math.min(leastFacing, facings[triangle]);
    swapEdit(surface, edit);
    const live = edit.triangles.filter((triangle) => !isGone(surface, triangle));
    let error = this.fromPoints(edit.triangles, live, floor, limit);
    for (let index = 0; index < live.length && error <= limit; index++) {
      error = Math.max(error, this.probed(live[index], error, limit));
      if (this.facing < leastFacing) error = Infinity;
    }
    swapEdit(surface, edit);
    return error <= limit ? error : Infinity;
  }

  /** Follows an edit that has been made. */
  update({ triangles }: Edit, floor: number): void {
    const { firstPoints, nextPoints } = this;
    const live = triangles.filter((triangle) => !isGone(this.surface, triangle));
    const firsts = triangles.map((triangle) => firstPoints[triangle]);
    for (const triangle of triangles) {
      firstPoints[triangle] = -1;
      this.errors[triangle] = 0;
    }
    for (const first of firsts) {
      for (let point = first, next = 0; point >= 0; point = next) {
        next = nextPoints[point];
        let [nearest, least] = [live[0], Infinity];
        for (const triangle of live) {
          const distance = this.squaredTo(triangle, point);
          if (distance >= least) continue;
          nearest = triangle;
          least = distance;
        }
        this.list(point, nearest);
      }
    }
    for (const triangle of live) this.measure(triangle, floor);
  }

  /** Where a triangle's error is. */
  gapOf(triangle: number): Gap {
    let [farthest, most] = [-1, 0];
    for (let point = this.firstPoints[triangle]; point >= 0; point = this.nextPoints[point]) {
      const distance = this.squaredTo(triangle, point);
      if (distance > most) [farthest, most] = [point, distance];
    }
    if (this.probed(triangle, Math.sqrt(most), Infinity) ** 2 <= most && farthest >= 0) {
      this.squaredTo(triangle, farthest);
      return { onMesh: closestPoint(this.surface, triangle), onOriginal: vectorAt(this.points, farthest) };
    }
    this.placeProbe(triangle, this.farthestProbe);
    const onMesh = vectorAt(this.probe, 0);
    return { onMesh, onOriginal: this.onOriginal(onMesh).place };
  }

  onOriginal([x, y, z]: Vec3): { place: Vec3; triangle: number } {
    const { surface } = this.original;
    const triangle = this.original.nearest(x, y, z, this.hint);
    distanceToTriangle(surface, triangle, x, y, z);
    return { place: closestPoint(surface, triangle), triangle };
  }

  private list(point: number, triangle: number): void {
    this.nextPoints[point] = this.firstPoints[triangle];
    this.firstPoints[triangle] = point;
    this.errors[triangle] = Math.max(this.errors[triangle], Math.sqrt(this.squaredTo(triangle, point)));
  }

  private squaredTo(triangle: number, point: number): number {
    const { points } = this;
    this.work++;
    return distanceToTriangle(this.surface, triangle, points[3 * point], points[3 * point + 1], points[3 * point + 2]);
  }

  /** The largest distance from the points of `triangles` to the nearest of `live`. */
  private fromPoints(triangles: number[], live: number[], floor: number, limit: number): number {
    let most = floor * floor;
    // The worst triangles come first, as they are the likeliest to end the search.
    for (const triangle of triangles.toSorted((a, b) => this.errors[b] - this.errors[a])) {
      let guess = live.includes(triangle) ? triangle : live[0];
      for (let point = this.firstPoints[triangle]; point >= 0; point = this.nextPoints[point]) {
        let least = this.squaredTo(guess, point);
        for (let index = 0; index < live.length && least > most; index++) {
          const distance = this.squaredTo(live[index], point);
          if (distance >= least) continue;
          least = distance;
          guess = live[index];
        }
        if (least > limit * limit) return Infinity;
        if (least > most) most = least;
      }
    }
    return Math.sqrt(most);
  }

  /** The largest distance from the triangle's probes to the original, or zero if none is over `floor`. It ends at `limit`. */
  private probed(triangle: number, floor: number, limit: number): number {
    const { original, probe, hints, surface, normal, otherNormal } = this;
    let most = 0;
    for (let index = 0; index < this.probeCount && most <= limit; index++) {
      this.placeProbe(triangle, index);
      const corner = surface.indices[3 * triangle + (index >= 1 && index <= 3 ? index - 1 : 0)];
      const hint = index <= 3 && hints[corner] >= 0 ? hints[corner] : this.hint;
      const enough = Math.max(floor, most);
      if (index > 0 && distanceToTriangle(original.surface, hint, probe[0], probe[1], probe[2]) <= enough * enough)
        continue;
      this.hint = original.nearest(probe[0], probe[1], probe[2], hint);
      this.work += 40;
      if (index >= 1 && index <= 3) hints[corner] = this.hint;
      if (index === 0) {
        const sizes = areaVector(surface, triangle, normal) * areaVector(original.surface, this.hint, otherNormal);
        this.facing =
          (normal[0] * otherNormal[0] + normal[1] * otherNormal[1] + normal[2] * otherNormal[2]) / (sizes || 1);
      }
      if (original.distanceSquared <= enough * enough) continue;
      most = Math.sqrt(original.distanceSquared);
      this.farthestProbe = index;
    }
    return most;
  }

  private placeProbe(triangle: number, index: number): void {
    const { positions, indices } = this.surface;
    const s = PROBES[2 * index];
    const t = PROBES[2 * index + 1];
    for (let axis = 0; axis < 3; axis++) {
      this.probe[axis] =
        (1 - s - t) * positions[3 * indices[3 * triangle] + axis] +
        s * positions[3 * indices[3 * triangle + 1] + axis] +
        t * positions[3 * indices[3 * triangle + 2] + axis];
    }
  }
}

/** The point that the last `distanceToTriangle` found. */
function closestPoint({ positions, indices }: Surface, triangle: number): Vec3 {
  const { s, t } = closest;
  const [a, b, c] = [0, 1, 2].map((corner) => 3 * indices[3 * triangle + corner]);
  return vec3((axis) => (1 - s - t) * positions[a + axis] + s * positions[b + axis] + t * positions[c + axis]);
}
