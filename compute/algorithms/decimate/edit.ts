import type { Surface } from '../../geometry/distance/closest-point.ts';
import type { Vec3 } from '../../geometry/vector.ts';

/** A local change of a surface: a move, a flip, a split or a collapse. */
export interface Edit {
  /** The one vertex that is given a `place`. */
  vertex: number;
  place: Vec3;
  /** Every triangle whose shape changes, and three vertices for each. Three equal ones mean that it is gone. */
  triangles: number[];
  corners: number[];
}

/** Exchanges the edit's values with the surface's, so that a second call undoes the first. */
export function swapEdit({ positions, indices }: Surface, { vertex, place, triangles, corners }: Edit): void {
  for (let axis = 0; axis < 3; axis++) {
    const old = positions[3 * vertex + axis];
    positions[3 * vertex + axis] = place[axis];
    place[axis] = old;
  }
  for (let at = 0; at < corners.length; at++) {
    const corner = 3 * triangles[(at / 3) | 0] + (at % 3);
    const old = indices[corner];
    indices[corner] = corners[at];
    corners[at] = old;
  }
}

export function isGone({ indices }: Surface, triangle: number): boolean {
  return indices[3 * triangle] === indices[3 * triangle + 1];
}
