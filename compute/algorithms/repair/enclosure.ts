import { areaVector, type Surface } from '../../geometry/distance/closest-point.ts';
import { dot, length, type Vec3, vectorAt } from '../../geometry/vector.ts';

/** A sheet has an inside if its openings, seen from any one way, come to at most this fraction of its area. */
export const MAX_OPENING = 0.25;
/** A volume below this, times the area to the power of 1.5, is rounding. */
const LEAST_VOLUME = 1e-7;

/** What a set of triangles holds, whether or not they are closed. */
export interface Enclosure {
  area: number;
  /** The area of its openings as seen from the way in which they are widest, as a fraction of its own. */
  opening: number;
  /** Of the cones from its centre. Negative if it faces inwards, and zero if it is flat. */
  volume: number;
}

export function enclosureOf(
  surface: Surface,
  triangles: ArrayLike<number>,
  isTurned: (triangle: number) => boolean | number = () => false,
): Enclosure {
  const { positions, indices } = surface;
  const start = vectorAt(positions, indices[3 * triangles[0]]);
  const normal = new Float64Array(3);
  const gap: Vec3 = [0, 0, 0];
  const moment: Vec3 = [0, 0, 0];
  let [area, cones] = [0, 0];
  for (let at = 0; at < triangles.length; at++) {
    const triangle = triangles[at];
    const sign = isTurned(triangle) ? -0.5 : 0.5;
    const size = areaVector(surface, triangle, normal) / 2;
    const a = 3 * indices[3 * triangle];
    const b = 3 * indices[3 * triangle + 1];
    const c = 3 * indices[3 * triangle + 2];
    area += size;
    for (let axis = 0; axis < 3; axis++) {
      const centre = (positions[a + axis] + positions[b + axis] + positions[c + axis]) / 3 - start[axis];
      cones += sign * normal[axis] * centre;
      gap[axis] += sign * normal[axis];
      moment[axis] += size * centre;
    }
  }
  if (area === 0) return { area, opening: 1, volume: 0 };
  const volume = (cones - dot(gap, moment) / area) / 3;
  return { area, opening: length(gap) / area, volume: Math.abs(volume) > LEAST_VOLUME * area ** 1.5 ? volume : 0 };
}
