import type { Ring } from '../../geometry/ring.ts';
import { cross, type Vec3 } from '../../geometry/vector.ts';

/** A plane with two unit axes in it. */
export interface CutPlane {
  centre: Vec3;
  across: Vec3;
  up: Vec3;
}

export type Segment = [from: Ring[number], to: Ring[number]];

/**
 * Where a plane cuts some triangles, or all, in the plane's own axes. A corner on the plane counts as above it, and an
 * edge gives the same point to both its triangles, welded or not. Segments run one way round a surface that faces one way.
 */
export function cutTriangles(
  { positions, indices }: { positions: ArrayLike<number>; indices: ArrayLike<number> },
  { centre, across, up }: CutPlane,
  triangles?: number[],
): Segment[] {
  const along = (vertex: number, axis: Vec3): number =>
    (positions[3 * vertex] - centre[0]) * axis[0] +
    (positions[3 * vertex + 1] - centre[1]) * axis[1] +
    (positions[3 * vertex + 2] - centre[2]) * axis[2];
  const normal = cross(across, up);
  const crossing = (high: number, low: number): Ring[number] => {
    const fraction = along(high, normal) / (along(high, normal) - along(low, normal));
    const at = (axis: Vec3): number => along(high, axis) + fraction * (along(low, axis) - along(high, axis));
    return [at(across), at(up)];
  };
  const segments: Segment[] = [];
  const count = triangles?.length ?? indices.length / 3;
  for (let i = 0; i < count; i++) {
    const first = 3 * (triangles ? triangles[i] : i);
    let above = 0;
    for (let corner = 0; corner < 3; corner++) if (along(indices[first + corner], normal) >= 0) above |= 1 << corner;
    if (above === 0 || above === 7) continue;
    const ends: Ring = [];
    for (let side = 0; side < 3; side++) {
      const next = (side + 1) % 3;
      const [from, to] = [indices[first + side], indices[first + next]];
      const fall = ((above >> side) & 1) - ((above >> next) & 1);
      if (fall > 0) ends[0] = crossing(from, to);
      if (fall < 0) ends[1] = crossing(to, from);
    }
    segments.push([ends[0], ends[1]]);
  }
  return segments;
}
