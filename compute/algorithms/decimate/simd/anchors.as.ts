// Finds closest points by walking over the original from wedge to wedge, and so never crosses a seam.

import { vector } from '../../../parallel/vectors.as.ts';
import { intAt, NONE, setInt } from './arrays.as';
import { closestS, closestT, distanceToTriangle } from './distance.as';
import { after, cornerOf, firstAt, triangleOf } from './mesh.as';
import { setVector, vectorAt } from './vector.as';

function distanceTo(triangle: i32, point: v128): f32 {
  return distanceToTriangle(point, cornerOf(triangle, 0), cornerOf(triangle, 1), cornerOf(triangle, 2));
}

/** The corners are linked by their numbers in `owners`. Each point starts at one of those, which its triangle replaces. */
export function walkCharts(first: i32, end: i32, owners: usize, points: usize, starts: usize, fractions: usize): void {
  for (let index = first; index < end; index++) {
    const point = vectorAt(points, index);
    let best = triangleOf(firstAt(intAt(starts, index)));
    let least = distanceTo(best, point);
    for (let from = NONE; from !== best && least > 0; ) {
      from = best;
      for (let at = 3 * from; at < 3 * from + 3; at++) {
        for (let corner = firstAt(intAt(owners, at)); corner !== NONE; corner = after(corner)) {
          if (triangleOf(corner) === from) continue;
          const distance = distanceTo(triangleOf(corner), point);
          if (!(distance < least)) continue;
          least = distance;
          best = triangleOf(corner);
        }
      }
    }
    distanceTo(best, point);
    setInt(starts, index, best);
    setVector(fractions, index, vector(f32(1) - closestS - closestT, closestS, closestT));
  }
}
