// The separating-axis theorem in float64, with all 13 axes: nothing in common with the kernel's test.
import { gridToWorld } from '../../compute/geometry/grid-frame.ts';
import { cross, dot, subtract, type Vec3, vec3, vectorAt } from '../../compute/geometry/vector.ts';
import type { GridFrame } from '../../compute/geometry/voxel-grid.ts';

const UNIT_AXES: Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** For one triangle: whether it touches the box of the given centre and half side. */
function overlapTest(corners: Vec3[]) {
  const edges = corners.map((corner, i) => subtract(corners[(i + 1) % 3], corner));
  const axes = [
    ...UNIT_AXES,
    cross(edges[0], edges[1]),
    ...edges.flatMap((edge) => UNIT_AXES.map((unit) => cross(edge, unit))),
  ];
  const spans = axes.map((axis) => {
    const along = corners.map((corner) => dot(corner, axis));
    return {
      axis,
      low: Math.min(...along),
      high: Math.max(...along),
      reach: Math.abs(axis[0]) + Math.abs(axis[1]) + Math.abs(axis[2]),
    };
  });
  return (centre: Vec3, half: number) =>
    spans.every(
      ({ axis, low, high, reach }) =>
        low <= dot(centre, axis) + half * reach && high >= dot(centre, axis) - half * reach,
    );
}

/** Voxels that must be set, and those that may be: the two differ by voxels within `tolerance` of touching. */
export function referenceVoxels(triangles: number[], { dims, origin, voxelSize }: GridFrame, tolerance = 1e-3) {
  const [certain, possible] = [new Set<number>(), new Set<number>()];
  for (let first = 0; first < triangles.length / 3; first += 3) {
    const corners = [0, 1, 2].map((i) =>
      vec3((axis) => (vectorAt(triangles, first + i)[axis] - origin[axis]) / voxelSize[axis]),
    );
    const touches = overlapTest(corners);
    // An octree only skips boxes that the same test has ruled out whole.
    const visit = (low: Vec3, side: number) => {
      const centre = vec3((axis) => low[axis] + side / 2);
      if (low.some((start, axis) => start >= dims[axis]) || !touches(centre, side / 2 + tolerance)) return;
      if (side > 1) {
        for (let child = 0; child < 8; child++)
          visit(
            vec3((axis) => low[axis] + ((child >> axis) & 1) * (side / 2)),
            side / 2,
          );
        return;
      }
      const index = low[0] + dims[0] * (low[1] + dims[1] * low[2]);
      possible.add(index);
      if (touches(centre, 0.5 - tolerance)) certain.add(index);
    };
    const low = vec3((axis) => Math.max(0, Math.floor(Math.min(...corners.map((corner) => corner[axis])) - tolerance)));
    const span = Math.max(...corners.flatMap((corner) => subtract(corner, low))) + 1 + tolerance;
    visit(low, 2 ** Math.ceil(Math.log2(Math.floor(span))));
  }
  return { certain, possible };
}

/** 1 for each voxel whose centre passes the test, in the order `x + y * dx + z * dx * dy`. */
export function maskWhere(frame: GridFrame, isInside: (centre: Vec3) => boolean) {
  const [dx, dy, dz] = frame.dims;
  return Uint8Array.from({ length: dx * dy * dz }, (_, at) =>
    Number(
      isInside(
        gridToWorld(frame, [(at % dx) + 0.5, (Math.floor(at / dx) % dy) + 0.5, Math.floor(at / (dx * dy)) + 0.5]),
      ),
    ),
  );
}

/** Intersection over union. */
export function overlapOf(a: Uint8Array, b: Uint8Array) {
  let [both, either] = [0, 0];
  for (let at = 0; at < a.length; at++) {
    both += a[at] & b[at];
    either += a[at] | b[at];
  }
  return both / either;
}
