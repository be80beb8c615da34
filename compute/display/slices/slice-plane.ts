// Where the slices of a grid lie, and which way up they are drawn.
import { dualAxes, type GridFrame, gridToWorld, WORLD_AXES, worldToGrid } from '../../geometry/grid-frame.ts';
import { moved, type Similarity, turned } from '../../geometry/motion/similarity.ts';
import { dot, normalize, scale, subtract, type Vec3, vec3 } from '../../geometry/vector.ts';

export interface Orientation {
  name: string;
  /** The world axis that the view looks along. */
  across: number;
  right: Vec3;
  down: Vec3;
}

/** As radiologists hang them, in LPS: from the feet, from the front, and from the patient's left. */
export const ORIENTATIONS: Orientation[] = [
  { name: 'Axial', across: 2, right: [1, 0, 0], down: [0, 1, 0] },
  { name: 'Coronal', across: 1, right: [1, 0, 0], down: [0, 0, -1] },
  { name: 'Sagittal', across: 0, right: [0, 1, 0], down: [0, 0, -1] },
];

export interface SlicePlane {
  /** The slice's voxels, as a grid that is one voxel deep. The plane runs through their centres. */
  frame: GridFrame;
  /** The axis of the whole grid that the slice lies across, and its place along that axis. */
  axis: number;
  index: number;
  /** The screen's directions in the world. They are square to each other, even where the grid's axes are not. */
  right: Vec3;
  down: Vec3;
}

const PERMUTATIONS: Vec3[] = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 0, 2],
  [1, 2, 0],
  [2, 0, 1],
  [2, 1, 0],
];

/** In degrees. A direction that leans further than this towards a second axis gets that axis's letter too. */
const LEAST_LEAN = 10;

/** For each world axis, the grid axis whose slices lie most nearly across it. No grid axis is given twice. */
export function gridAxesOf(grid: GridFrame): Vec3 {
  const normals = dualAxes(grid).map(normalize);
  const score = (axes: Vec3): number => axes.reduce((sum, axis, world) => sum + Math.abs(normals[axis][world]), 0);
  return PERMUTATIONS.reduce((best, axes) => (score(axes) > score(best) ? axes : best));
}

/**
 * The grid's own slice that holds a point and comes nearest to an orientation. The values in it are the scanner's, with
 * none interpolated between slices, and a brush's disc stays in it.
 */
export function slicePlaneOf(grid: GridFrame, orientation: Orientation, point: Vec3): SlicePlane {
  const axis = gridAxesOf(grid)[orientation.across];
  const index = Math.max(0, Math.min(grid.dims[axis] - 1, Math.floor(worldToGrid(grid, point)[axis])));
  const cycled = <T>(triple: [T, T, T]): [T, T, T] => [triple[(axis + 1) % 3], triple[(axis + 2) % 3], triple[axis]];
  const frame: GridFrame = {
    dims: cycled(grid.dims).with(2, 1) as Vec3,
    origin: gridToWorld(
      grid,
      vec3((other) => (other === axis ? index : 0)),
    ),
    voxelSize: cycled(grid.voxelSize),
    axes: cycled(grid.axes ?? WORLD_AXES),
  };
  const squareTo = (direction: Vec3, other: Vec3): Vec3 =>
    normalize(subtract(direction, scale(other, dot(direction, other))));
  const right = squareTo(orientation.right, normalOfSlice(frame));
  return { frame, axis, index, right, down: squareTo(squareTo(orientation.down, normalOfSlice(frame)), right) };
}

export function normalOfSlice(slice: GridFrame): Vec3 {
  return normalize(dualAxes(slice)[2]);
}

/** The same slice in the coordinates of another layer. */
export function movedSlice(slice: GridFrame, motion: Similarity | undefined): GridFrame {
  if (!motion) return slice;
  const [x, y, z] = (slice.axes ?? WORLD_AXES).map((axis) => turned(motion.rotation, axis));
  return {
    ...slice,
    origin: moved(motion, slice.origin),
    voxelSize: scale(slice.voxelSize, motion.scale),
    axes: [x, y, z],
  };
}

/** What lies in a direction: "L", or "PS" for one that leans. Without a patient they are "+X" and so on. */
export function directionLabel(direction: Vec3, isAnatomical: boolean): string {
  const names = isAnatomical ? ['R', 'L', 'A', 'P', 'I', 'S'] : ['−X', '+X', '−Y', '+Y', '−Z', '+Z'];
  return [0, 1, 2]
    .filter((axis) => Math.abs(direction[axis]) > Math.sin((LEAST_LEAN * Math.PI) / 180))
    .sort((a, b) => Math.abs(direction[b]) - Math.abs(direction[a]))
    .map((axis) => names[2 * axis + Number(direction[axis] > 0)])
    .join('');
}
