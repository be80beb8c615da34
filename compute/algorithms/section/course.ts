// What a section runs along: one plane, or upright planes end to end. Its outlines are found in their unrolled axes.
import { UsageError } from '../../core/errors.ts';
import { type Bounds, centreOf, sizeOf } from '../../geometry/bounds.ts';
import { axesFacing } from '../../geometry/raster/view-axes.ts';
import type { Ring } from '../../geometry/ring.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3, vec3 } from '../../geometry/vector.ts';
import type { CutPlane, Segment } from './cut-triangles.ts';

export interface Leg extends CutPlane {
  normal: Vec3;
  /** The u of its centre. */
  offset: number;
  /** The u at which it starts and ends. */
  span: [number, number];
}

export function courseOfPlane(at: Vec3, normal: Vec3, upwards: Vec3, bounds: Bounds): Leg[] {
  // Whichever way the normal points, a profile runs from west to east, and a plan is seen from above.
  const [right] = axesFacing(normal, upwards);
  const lead = dot(normal, upwards) || right.find((value) => Math.abs(value) > 1e-9) || 1;
  const [across, up, towards] = axesFacing(scale(normal, Math.sign(lead)), upwards);
  // About the middle of the data, so that a point of the plane that is far from it costs no precision.
  const middle = centreOf(bounds);
  const centre = add(middle, scale(towards, dot(subtract(at, middle), towards)));
  return [{ centre, across, up, normal: towards, offset: 0, span: [-Infinity, Infinity] }];
}

export function courseOfLine(points: Vec3[], up: Vec3): Leg[] {
  const legs: Leg[] = [];
  for (const [index, centre] of points.slice(0, -1).entries()) {
    const step = subtract(points[index + 1], centre);
    const level = subtract(step, scale(up, dot(step, up)));
    if (length(level) === 0) continue;
    const [offset, across] = [legs.at(-1)?.span[1] ?? 0, normalize(level)];
    const start = subtract(centre, scale(up, dot(subtract(centre, points[0]), up)));
    legs.push({ centre: start, across, up, normal: cross(across, up), offset, span: [offset, offset + length(level)] });
  }
  if (legs.length === 0) throw new UsageError('the line needs two points that are apart as seen from above');
  return legs;
}

export function pointOfCourse(legs: Leg[], [u, v]: Ring[number]): Vec3 {
  const { centre, across, up, offset } = legs.find(({ span }) => u <= span[1]) ?? legs[legs.length - 1];
  return vec3((axis) => centre[axis] + (u - offset) * across[axis] + v * up[axis]);
}

/** Whether a box comes within `reach` of a leg. */
export function meets({ centre, normal, across, offset, span }: Leg, box: Bounds, reach: number): boolean {
  const [middle, size] = [subtract(centreOf(box), centre), sizeOf(box)];
  const half = (axis: Vec3): number => dot(axis.map(Math.abs) as Vec3, size) / 2;
  const u = offset + dot(middle, across);
  return (
    Math.abs(dot(middle, normal)) <= half(normal) + reach && u + half(across) >= span[0] && u - half(across) <= span[1]
  );
}

/** Segments in a leg's own axes, as the parts of them that lie along it, in the course's. */
export function alongLeg({ offset, span }: Leg, segments: Segment[]): Segment[] {
  return segments.flatMap((segment) => {
    const [[fromU, fromV], [toU, toV]] = segment.map(([u, v]) => [u + offset, v]);
    if (Math.max(fromU, toU) <= span[0] || Math.min(fromU, toU) >= span[1]) return [];
    const clipped = (u: number, v: number): Ring[number] => {
      const within = Math.min(span[1], Math.max(span[0], u));
      return within === u ? [u, v] : [within, fromV + ((within - fromU) / (toU - fromU)) * (toV - fromV)];
    };
    return [[clipped(fromU, fromV), clipped(toU, toV)] as Segment];
  });
}
