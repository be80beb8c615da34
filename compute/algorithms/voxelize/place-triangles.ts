import { TripleList } from '../../core/triple-list.ts';
import { type Bounds, boxCorners } from '../../geometry/bounds.ts';
import { dualAxes, WORLD_AXES, worldToGrid } from '../../geometry/grid-frame.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { dot, scale, type Vec3, vec3, vectorAt } from '../../geometry/vector.ts';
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
  const toSubvoxels = subvoxelRows(mesh.origin, frame);
  if (holds(frame, mesh.bounds))
    return { vertices: roundWithin(mesh.positions, toSubvoxels, frame), indices: mesh.indices };

  const pointOf = (vertex: number): Vec3 => {
    const position = vectorAt(mesh.positions, vertex);
    return vec3((axis) => toSubvoxels[axis].shift + dot(toSubvoxels[axis].per, position));
  };
  const far = scale(frame.dims, SUBVOXELS);
  const [corners, indices] = [new TripleList(Float64Array), new TripleList(Uint32Array)];
  for (let triangle = 0; 3 * triangle < mesh.indices.length; triangle++) {
    let polygon = [0, 1, 2].map((corner) => pointOf(mesh.indices[3 * triangle + corner]));
    for (const axis of [2, 1]) polygon = clip(clip(polygon, axis, -MARGIN, 1), axis, far[axis] + MARGIN, -1);
    polygon = clip(polygon, 0, far[0] + MARGIN, -1);
    for (const piece of [clip(polygon, 0, -MARGIN, 1), isSolid ? clip(polygon, 0, -MARGIN, -1) : []]) {
      const first = corners.count;
      for (const corner of piece) corners.push(...corner);
      for (let last = first + 2; last < corners.count; last++) indices.push(first, last - 1, last);
    }
  }
  return {
    vertices: roundWithin(
      corners.toArray(),
      WORLD_AXES.map((axis): Row => ({ per: [...axis], shift: 0 })),
      frame,
    ),
    indices: indices.toArray(),
  };
}

function holds(frame: GridFrame, { min, max }: Bounds): boolean {
  return boxCorners(min, max).every((corner) =>
    worldToGrid(frame, corner).every((at, axis) => Math.max(-at, at - frame.dims[axis]) * SUBVOXELS < MARGIN),
  );
}

/** A coordinate of a vertex, from its position. */
interface Row {
  per: Vec3;
  shift: number;
}

function subvoxelRows(origin: Vec3, frame: GridFrame): Row[] {
  const start = worldToGrid(frame, origin);
  return dualAxes(frame).map((dual, axis) => ({
    per: scale(dual, SUBVOXELS / frame.voxelSize[axis]),
    shift: start[axis] * SUBVOXELS,
  }));
}

/** Vertices on the grid's far faces move just inside, which closes those faces. */
function roundWithin(positions: Float32Array | Float64Array, rows: Row[], { dims }: GridFrame): Int32Array {
  const vertices = new Int32Array(positions.length);
  for (const [axis, { per, shift }] of rows.entries())
    roundAxis(positions, per[0], per[1], per[2], shift, dims[axis] * SUBVOXELS - 1, vertices.subarray(axis));
  return vertices;
}

function roundAxis(
  positions: Float32Array | Float64Array,
  x: number,
  y: number,
  z: number,
  shift: number,
  last: number,
  into: Int32Array,
): void {
  for (let at = 0; at < positions.length; at += 3) {
    const place = shift + x * positions[at] + y * positions[at + 1] + z * positions[at + 2];
    into[at] = place < 0 ? 0 : place > last ? last : place + 0.5;
  }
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
