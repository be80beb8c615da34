import { type Bounds, boundsOfPoints, boxCorners } from './bounds.ts';
import { cross, dot, scale, subtract, type Vec3, vec3 } from './vector.ts';

export type Axes = [Vec3, Vec3, Vec3];

export const WORLD_AXES: Axes = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** Headers round directions to as few as four decimals, so axes that are out by less than this count as square. */
const ROUNDING_SHEAR = 1e-3;

/** How the file that a grid came from lays out its array. The grid, and all that is made on its lattice, is written so. */
export interface FileLayout {
  /** For each of the grid's axes: which of the file's it is, the fastest being 0, and whether that runs the other way. */
  fileAxes: Vec3;
  isReversed: [boolean, boolean, boolean];
  /** The file gave its lengths in microns, which are read as mm. */
  isInMicrons?: boolean;
  /** The space of a NRRD header, where it is not LPS. */
  nrrdSpace?: 'RAS' | 'LAS';
  /** What a NIfTI header calls its space: 0 for none, 1 for a scanner's, 4 for MNI and so on. */
  niftiSpace?: number;
  /** From one volume of a NIfTI series to the next, and the header's code for the unit. */
  timeStep?: { size: number; unitCode: number };
}

/** Where a grid lies. In grid coordinates voxel x, y, z reaches from x, y, z to x + 1, y + 1, z + 1. */
export interface GridFrame {
  dims: Vec3;
  /** The low corner of voxel 0, 0, 0. */
  origin: Vec3;
  voxelSize: Vec3;
  /**
   * The directions of the grid's x, y and z: of unit length and right-handed. Only an oblique grid has them, because
   * readers undo flips and permutations. They are square to each other unless the grid `isSheared`.
   */
  axes?: Axes;
  layout?: FileLayout;
}

/** The frame alone, of a grid or of anything else that has one. */
export function frameOf({ dims, origin, voxelSize, axes, layout }: GridFrame): GridFrame {
  return { dims, origin, voxelSize, ...(axes && { axes }), ...(layout && { layout }) };
}

/** Whether the axes are out of square, as those of a scan from a tilted gantry are. */
export function isSheared({ axes = WORLD_AXES }: GridFrame): boolean {
  return axes.some((axis, index) => Math.abs(dot(axis, axes[(index + 1) % 3])) > ROUNDING_SHEAR);
}

/** A vector's dot product with each is how far it goes along that axis. Square axes are their own duals. */
export function dualAxes({ axes }: GridFrame): Axes {
  if (!axes) return WORLD_AXES;
  const [x, y, z] = axes;
  const factor = 1 / dot(cross(x, y), z);
  return [scale(cross(y, z), factor), scale(cross(z, x), factor), scale(cross(x, y), factor)];
}

export function gridToWorld({ origin, voxelSize, axes = WORLD_AXES }: GridFrame, point: Vec3): Vec3 {
  const [x, y, z] = vec3((axis) => point[axis] * voxelSize[axis]);
  return vec3((c) => origin[c] + (x * axes[0][c] + y * axes[1][c] + z * axes[2][c]));
}

export function worldToGrid(frame: GridFrame, point: Vec3): Vec3 {
  const [offset, duals] = [subtract(point, frame.origin), dualAxes(frame)];
  return vec3((axis) => dot(offset, duals[axis]) / frame.voxelSize[axis]);
}

/** The bounds in the world of a box in grid coordinates. */
export function worldBounds(frame: GridFrame, { min, max }: Bounds): Bounds {
  return boundsOfPoints(boxCorners(min, max).flatMap((corner) => gridToWorld(frame, corner)));
}

export function voxelVolume(frame: GridFrame): number {
  const { voxelSize, axes: [x, y, z] = WORLD_AXES } = frame;
  return voxelSize[0] * voxelSize[1] * voxelSize[2] * (isSheared(frame) ? dot(cross(x, y), z) : 1);
}
