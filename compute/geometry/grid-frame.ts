import { type Bounds, boundsOfPoints, boxCorners } from './bounds.ts';
import { dot, subtract, type Vec3, vec3 } from './vector.ts';

export type Axes = [Vec3, Vec3, Vec3];

export const WORLD_AXES: Axes = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** Where a grid lies. In grid coordinates voxel x, y, z reaches from x, y, z to x + 1, y + 1, z + 1. */
export interface GridFrame {
  dims: Vec3;
  /** The low corner of voxel 0, 0, 0. */
  origin: Vec3;
  voxelSize: Vec3;
  /**
   * The directions of the grid's x, y and z: orthonormal and right-handed. Only an oblique grid has them, because
   * readers undo flips and permutations.
   */
  axes?: Axes;
}

/** The frame alone, of a grid or of anything else that has one. */
export function frameOf({ dims, origin, voxelSize, axes }: GridFrame): GridFrame {
  return { dims, origin, voxelSize, ...(axes && { axes }) };
}

export function gridToWorld({ origin, voxelSize, axes = WORLD_AXES }: GridFrame, point: Vec3): Vec3 {
  const [x, y, z] = vec3((axis) => point[axis] * voxelSize[axis]);
  return vec3((c) => origin[c] + (x * axes[0][c] + y * axes[1][c] + z * axes[2][c]));
}

export function worldToGrid({ origin, voxelSize, axes = WORLD_AXES }: GridFrame, point: Vec3): Vec3 {
  const offset = subtract(point, origin);
  return vec3((axis) => dot(offset, axes[axis]) / voxelSize[axis]);
}

/** The bounds in the world of a box in grid coordinates. */
export function worldBounds(frame: GridFrame, { min, max }: Bounds): Bounds {
  return boundsOfPoints(boxCorners(min, max).flatMap((corner) => gridToWorld(frame, corner)));
}

export function voxelVolume({ voxelSize }: GridFrame): number {
  return voxelSize[0] * voxelSize[1] * voxelSize[2];
}
