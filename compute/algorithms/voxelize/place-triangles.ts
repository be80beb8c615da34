import { TripleList } from '../../core/triple-list.ts';
import { type Bounds, boxCorners } from '../../geometry/bounds.ts';
import { dualAxes, worldToGrid } from '../../geometry/grid-frame.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { scale, type Vec3, vec3, vectorAt } from '../../geometry/vector.ts';
import type { GridFrame } from '../../geometry/voxel-grid.ts';
import { type GridTriangles, SUBVOXELS } from './grid-space.ts';

/** A vertex this many subvoxels outside the grid is there by rounding alone. */
const MARGIN = 2;

type Shape = Pick<Mesh, 'positions' | 'indices' | 'origin' | 'bounds'>;

/**
 * A mesh in a grid's subvoxels, cut to fit. For a solid, what lies before the grid along x is flattened onto its
 * low face, where rays still cross it.
 */
export function placeTriangles(mesh: Shape, frame: GridFrame, isSolid: boolean): GridTriangles {
  const points = toSubvoxels(mesh, frame);
  if (holds(frame, mesh.bounds)) return { vertices: roundWithin(points, frame), indices: mesh.indices };

  const far = scale(frame.dims, SUBVOXELS);
  const [corners, indices] = [new TripleList(Float64Array), new TripleList(Uint32Array)];
  for (let triangle = 0; 3 * triangle < mesh.indices.length; triangle++) {
    let polygon = [0, 1, 2].map((corner) => vectorAt(points, mesh.indices[3 * triangle + corner]));
    for (const axis of [2, 1]) polygon = clip(clip(polygon, axis, -MARGIN, 1), axis, far[axis] + MARGIN, -1);
    polygon = clip(polygon, 0, far[0] + MARGIN, -1);
    for (const piece of [clip(polygon, 0, -MARGIN, 1), isSolid ? clip(polygon, 0, -MARGIN, -1) : []]) {
      const first = corners.count;
      for (const corner of piece) corners.push(...corner);
      for (let last = first + 2; last < corners.count; last++) indices.push(first, last - 1, last);
    }
  }
  return { vertices: roundWithin(corners.toArray(), frame), indices: indices.toArray() };
}

function holds(frame: GridFrame, { min, max }: Bounds): boolean {
  return boxCorners(min, max).every((corner) =>
    worldToGrid(frame, corner).every((at, axis) => Math.max(-at, at - frame.dims[axis]) * SUBVOXELS < MARGIN),
  );
}

function toSubvoxels({ positions, origin }: Shape, frame: GridFrame): Float64Array {
  const points = new Float64Array(positions.length);
  const start = worldToGrid(frame, origin);
  for (let axis = 0; axis < 3; axis++) {
    const [perX, perY, perZ] = scale(dualAxes(frame)[axis], SUBVOXELS / frame.voxelSize[axis]);
    const shift = start[axis] * SUBVOXELS;
    for (let at = 0; at < positions.length; at += 3) {
      points[at + axis] = shift + perX * positions[at] + perY * positions[at + 1] + perZ * positions[at + 2];
    }
  }
  return points;
}

/** Vertices on the grid's far faces move just inside, which closes those faces. */
function roundWithin(points: Float64Array, { dims }: GridFrame): Int32Array {
  const vertices = new Int32Array(points.length);
  for (let axis = 0; axis < 3; axis++) {
    const last = dims[axis] * SUBVOXELS - 1;
    for (let at = axis; at < points.length; at += 3)
      vertices[at] = points[at] < 0 ? 0 : points[at] > last ? last : points[at] + 0.5;
  }
  return vertices;
}

/** The part of a polygon above a level, or below it where `side` is -1. */
function clip(polygon: Vec3[], axis: number, level: number, side: number): Vec3[] {
  const isKept = (point: Vec3): boolean => side * (point[axis] - level) > 0;
  if (polygon.every(isKept)) return polygon;
  return polygon.flatMap((from, index) => {
    const to = polygon[(index + 1) % polygon.length];
    const kept = isKept(from) ? [from] : [];
    if (isKept(from) === isKept(to)) return kept;
    // Working from the lower end gives the triangles on both sides of an edge the very same point.
    const [low, high] = from[axis] < to[axis] ? [from, to] : [to, from];
    const fraction = (level - low[axis]) / (high[axis] - low[axis]);
    return [...kept, vec3((c) => (c === axis ? level : low[c] + fraction * (high[c] - low[c])))];
  });
}
