import { boundsOfPoints, sizeOf } from '../../geometry/bounds.ts';
import { sequence } from '../../geometry/records.ts';

export const CANDIDATES_PER_POINT = 8;

/**
 * Picks `count` well-spread points among `CANDIDATES_PER_POINT` times as many. Repeated cuts across the longest
 * side deal them into compact cells of equal area, whatever triangles they lie on, and each cell keeps its middle one.
 */
export function thinSamples(positions: Float64Array, count: number): Uint32Array {
  const order = sequence(count * CANDIDATES_PER_POINT);
  const picked = new Uint32Array(count);
  const divide = (first: number, cells: number): void => {
    const members = order.subarray(first * CANDIDATES_PER_POINT, (first + cells) * CANDIDATES_PER_POINT);
    if (cells === 1) {
      picked[first] = middleOf(positions, members);
      return;
    }
    const size = sizeOf(boundsOfPoints(positions, members));
    const axis = size.indexOf(Math.max(...size));
    const lower = cellsBelowCut(cells, size[axis] / Math.max(size[(axis + 1) % 3], size[(axis + 2) % 3]));
    partition(positions, axis, members, lower * CANDIDATES_PER_POINT);
    divide(first, lower);
    divide(first + lower, cells - lower);
  };
  divide(0, count);
  return picked;
}

/** Cuts between whole rows of square cells. Plain halving would leave cells up to twice as long as they are wide. */
function cellsBelowCut(cells: number, elongation: number): number {
  const rows = Math.max(2, Math.min(cells, Math.round(Math.sqrt(cells * elongation)) || 2));
  return Math.round((cells * Math.floor(rows / 2)) / rows);
}

/** Hoare's selection: moves the `rank` members that are lowest along an axis to the front. */
function partition(positions: Float64Array, axis: number, members: Uint32Array, rank: number): void {
  for (let low = 0, high = members.length - 1; low < high; ) {
    const pivot = positions[3 * members[rank] + axis];
    let left = low;
    let right = high;
    while (left <= right) {
      while (positions[3 * members[left] + axis] < pivot) left++;
      while (positions[3 * members[right] + axis] > pivot) right--;
      if (left > right) break;
      const member = members[left];
      members[left++] = members[right];
      members[right--] = member;
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
}

/** The member nearest to their mean. */
function middleOf(positions: Float64Array, members: Uint32Array): number {
  let [x, y, z] = [0, 0, 0];
  for (let i = 0; i < members.length; i++) {
    x += positions[3 * members[i]] / members.length;
    y += positions[3 * members[i] + 1] / members.length;
    z += positions[3 * members[i] + 2] / members.length;
  }
  let [nearest, least] = [0, Infinity];
  for (let i = 0; i < members.length; i++) {
    const at = 3 * members[i];
    const distance = (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2;
    if (distance >= least) continue;
    nearest = members[i];
    least = distance;
  }
  return nearest;
}
