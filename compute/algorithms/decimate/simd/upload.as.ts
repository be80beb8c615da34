// Pieces of the arrays that mesh.wgsl and start.wgsl take.

import { setInt } from './arrays.as';
import { firstAt, heads, positionOf, vertexAt } from './mesh.as';

/** Links the corners as it goes, so the pieces must come in order, and before those of the seeds. */
export function packCorners(first: i32, end: i32, piece: usize): void {
  for (let corner = first; corner < end; corner++) {
    const vertex = vertexAt(corner);
    setInt(piece, 2 * (corner - first), vertex);
    setInt(piece, 2 * (corner - first) + 1, firstAt(vertex));
    setInt(heads, vertex, corner);
  }
}

export function packSeeds(first: i32, end: i32, piece: usize): void {
  for (let vertex = first; vertex < end; vertex++)
    v128.store(piece + 16 * (vertex - first), i32x4.replace_lane(positionOf(vertex), 3, firstAt(vertex)));
}
