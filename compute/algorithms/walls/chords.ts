import { boundsOfPoints } from '../../geometry/bounds.ts';
import { areaVector, type Surface } from '../../geometry/distance/closest-point.ts';
import { add, cross, dot, normalize, scale, type Vec3 } from '../../geometry/vector.ts';
import { Bvh } from '../spatial/bvh.ts';
import { type Crossing, RayCrossings } from '../spatial/ray-crossings.ts';

/** Faces that are nearer than this fraction of the largest coordinate touch, but for float32's rounding. */
const TOUCHING = 1e-6;
/** Two faces that meet at under 35° bound a wall or a blade. At a blunter angle they make an edge. */
const OPPOSED = -Math.cos((35 * Math.PI) / 180);

/** A straight run through a solid, or through a gap in it, from a point of its surface. */
export interface Chord {
  /** Infinity if it does not end within the reach. */
  length: number;
  /** Where it ends. */
  triangle: number;
  /** How many faces lie one on another where it starts. */
  layers: number;
  crossings: Crossing[];
}

/** Measures straight runs through a closed surface. Parts that overlap or touch count as their union. */
export class Chords {
  readonly tolerance: number;
  private readonly rays: RayCrossings;
  private readonly normal = new Float64Array(3);

  constructor(
    readonly surface: Surface,
    private readonly partOfVertex?: Uint32Array,
  ) {
    this.rays = new RayCrossings(new Bvh(surface));
    const { min, max } = boundsOfPoints(surface.positions, surface.indices);
    this.tolerance = TOUCHING * Math.max(...[...min, ...max].map(Math.abs));
  }

  /** Whether a chord ends on another part than it starts on, as one does from a face that is buried in that part. */
  changesPart({ crossings, triangle }: Chord): boolean {
    const partOf = (one: number): number | undefined => this.partOfVertex?.[this.surface.indices[3 * one]];
    return partOf(crossings[0].triangle) !== partOf(triangle);
  }

  /** Outwards, of unit length. */
  normalOf(triangle: number): Vec3 {
    const { normal } = this;
    const size = areaVector(this.surface, triangle, normal);
    return [normal[0] / size, normal[1] / size, normal[2] / size];
  }

  /**
   * From a point of the surface into the solid or, where `side` is -1, away from it. There is none where another face
   * lies against this one. Nothing else is taken to cover the point: `isExposed` tells.
   */
  from(point: Vec3, direction: Vec3, reach: number, side: 1 | -1 = 1): Chord | undefined {
    const { tolerance } = this;
    const crossings = this.rays.along(point, direction, -tolerance, reach);
    let [layers, next] = [0, 0];
    while (next < crossings.length && crossings[next].distance <= tolerance) layers += side * crossings[next++].step;
    if (layers <= 0) return undefined;
    const end = this.endOf(crossings, next, 1, layers, side);
    return { length: end?.distance ?? Infinity, triangle: end?.triangle ?? -1, layers, crossings };
  }

  /** Both ends of the run through a point that the surface winds round `winding` times, if each is within `reach`. */
  through(
    point: Vec3,
    winding: number,
    direction: Vec3,
    reach: number,
  ): { start: Crossing; end: Crossing; crossings: Crossing[] } | undefined {
    const crossings = this.rays.along(point, direction, -reach, reach);
    const ahead = crossings.findIndex(({ distance }) => distance > 0);
    if (ahead <= 0) return undefined;
    const [start, end] = [
      this.endOf(crossings, ahead - 1, -1, winding, -1),
      this.endOf(crossings, ahead, 1, winding, 1),
    ];
    return start && end && { start, end, crossings };
  }

  /**
   * Whether a chord along a face's normal crosses a wall or a wire, and not just an edge of something thick. Between
   * faces at an angle, it is a wire if their bisector too leaves the solid within `reach`, and it runs on both ways, as
   * a corner does not.
   */
  crossesWall(point: Vec3, normal: Vec3, chord: Chord, reach: number): boolean {
    const other = this.normalOf(chord.triangle);
    if (areOpposed(normal, other)) return true;
    const middle = pointAlong(point, normal, -chord.length / 2);
    const section = this.through(middle, 1, normalize(add(normal, other)), reach);
    if (!section) return false;
    const run = 3 * (section.end.distance - section.start.distance);
    return this.rays.along(middle, normalize(cross(normal, other)), -run, run).length === 0;
  }

  /** Whether a point of the surface has open space before it, and is not buried in another part. */
  isExposed(point: Vec3, outwards: Vec3): boolean {
    return windingChange(this.rays.along(point, outwards, this.tolerance, Infinity), 0, Infinity) === 0;
  }

  private endOf(
    crossings: Crossing[],
    first: number,
    stride: number,
    from: number,
    sign: number,
  ): Crossing | undefined {
    for (let at = first, winding = from; at >= 0 && at < crossings.length; at += stride) {
      winding += sign * crossings[at].step;
      const next: Crossing | undefined = at + stride >= 0 ? crossings[at + stride] : undefined;
      if (winding <= 0 && !(next && Math.abs(next.distance - crossings[at].distance) <= this.tolerance))
        return crossings[at];
    }
    return undefined;
  }
}

export function areOpposed(normal: Vec3, other: Vec3): boolean {
  return dot(normal, other) < OPPOSED;
}

/** From one distance along a line to another. */
export function windingChange(crossings: Crossing[], from: number, to: number): number {
  return crossings.reduce((sum, { distance, step }) => sum + step * (+(distance <= to) - +(distance <= from)), 0);
}

export function pointAlong(point: Vec3, direction: Vec3, distance: number): Vec3 {
  return [point[0] + distance * direction[0], point[1] + distance * direction[1], point[2] + distance * direction[2]];
}

/** Two unit vectors square to `axis` and to each other, turned by an angle about it. */
export function across(axis: Vec3, angle: number): [Vec3, Vec3] {
  const first = normalize(cross(axis, Math.abs(axis[0]) < 0.83 ? [1, 0, 0] : [0, 1, 0]));
  const turned = add(scale(first, Math.cos(angle)), scale(cross(axis, first), Math.sin(angle)));
  return [turned, cross(axis, turned)];
}

/** Coordinate `axis`, from 0 to 2, of point `index` of a sequence that fills the unit cube evenly (Kronecker's). */
export function evenly(index: number, axis: number): number {
  return (0.5 + (index + 1) * (axis === 0 ? 0.6180339887498949 : axis === 1 ? Math.SQRT2 : 0.7320508075688772)) % 1;
}

/**
 * Direction `index` into the solid, of a sequence that is spread by Lambert's cosine law. By Cauchy's formula, a body's
 * volume is a quarter of its area times the mean length of such chords, whatever its shape.
 */
export function diffuseDirection(normal: Vec3, index: number): Vec3 {
  const squared = evenly(index, 0);
  const [sideways] = across(normal, 2 * Math.PI * evenly(index, 1));
  return pointAlong(scale(normal, -Math.sqrt(squared)), sideways, Math.sqrt(1 - squared));
}
