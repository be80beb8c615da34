import { areaVector, type Surface } from '../../../geometry/distance/closest-point.ts';
import { dot, length, vectorAt } from '../../../geometry/vector.ts';

/** A sheet has an inside if its openings, seen from any one way, come to at most this fraction of its area. */
export const MAX_OPENING = 0.25;
/** A volume below this, times the area to the power of 1.5, is rounding. */
const LEAST_VOLUME = 1e-7;

/** What a set of triangles holds, whether or not they are closed. */
export interface Enclosure {
  area: number;
  /** The area of its openings as seen from the way in which they are widest, as a fraction of its own. */
  opening: number;
  /** The volume of the cones from the centre. Negative if the triangles face inwards, and zero if they are flat. */
  volume: number;
}

export function enclosureOf(
  surface: Surface,
  triangles: ArrayLike<number>,
  isTurned: (triangle: number) => boolean | number = () => false,
): Enclosure {
  const { positions, indices } = surface;
  const [x, y, z] = vectorAt(positions, indices[3 * triangles[0]]);
  const normal = new Float64Array(3);
  // The area, the cones from the first corner, the sum of the area vectors, and the area's moment.
  const sums = new Float64Array(8);
  for (let at = 0; at < triangles.length; at++) {
    const triangle = triangles[at];
    const sign = isTurned(triangle) ? -0.5 : 0.5;
    const size = areaVector(surface, triangle, normal) / 2;
    const a = 3 * indices[3 * triangle];
    const b = 3 * indices[3 * triangle + 1];
    const c = 3 * indices[3 * triangle + 2];
    const centreX = (positions[a] + positions[b] + positions[c]) / 3 - x;
    const centreY = (positions[a + 1] + positions[b + 1] + positions[c + 1]) / 3 - y;
    const centreZ = (positions[a + 2] + positions[b + 2] + positions[c + 2]) / 3 - z;
    sums[0] += size;
    sums[1] += sign * (normal[0] * centreX + normal[1] * centreY + normal[2] * centreZ);
    sums[2] += sign * normal[0];
    sums[3] += sign * normal[1];
    sums[4] += sign * normal[2];
    sums[5] += size * centreX;
    sums[6] += size * centreY;
    sums[7] += size * centreZ;
  }
  const [area, cones] = sums;
  const [gap, moment] = [vectorAt(sums.subarray(2), 0), vectorAt(sums.subarray(2), 1)];
  if (area === 0) return { area, opening: 1, volume: 0 };
  const volume = (cones - dot(gap, moment) / area) / 3;
  return { area, opening: length(gap) / area, volume: Math.abs(volume) > LEAST_VOLUME * area ** 1.5 ? volume : 0 };
}
