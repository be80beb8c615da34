import { InputError } from '../../core/errors.ts';
import { grouped, rounded } from '../../core/wording.ts';
import { type Bounds, sizeOf } from '../../geometry/bounds.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { vec3 } from '../../geometry/vector.ts';
import { type GridFrame, MAX_GRID_SIDE } from '../../geometry/voxel-grid.ts';

/**
 * Vertices are rounded to 1/4096 of a voxel. That puts a face meant to lie on a voxel boundary exactly
 * there, and makes every coordinate and every difference of two an exact float32.
 */
export const SUBVOXEL_BITS = 12;
export const SUBVOXELS = 2 ** SUBVOXEL_BITS;

export interface GridSize {
  resolution?: number;
  voxelSize?: number;
}

/** The smallest grid that starts at the low corner of `bounds` and holds them. */
export function frameAround(bounds: Bounds, { resolution = 1, voxelSize }: GridSize): GridFrame {
  const extent = sizeOf(bounds);
  const longest = Math.max(...extent);
  const size = voxelSize ?? longest / resolution;
  if (size === 0) throw new InputError('the mesh has no size: all its vertices are at one point');
  const dims = vec3((axis) => Math.max(1, Math.ceil(Math.round((extent[axis] / size) * SUBVOXELS) / SUBVOXELS)));
  if (Math.max(...dims) > MAX_GRID_SIDE) {
    const least = rounded((1.01 * longest) / MAX_GRID_SIDE, 3);
    throw new InputError(
      `a voxel size of ${size} needs ${grouped(Math.max(...dims))} voxels on the longest side, and the limit is ${grouped(MAX_GRID_SIDE)}; use ${least} or more`,
    );
  }
  return { dims, origin: bounds.min, voxelSize: [size, size, size] };
}

/** The vertices in subvoxels. Those on the grid's far faces move just inside, which closes those faces. */
export function toSubvoxels({ positions, origin }: Mesh, frame: GridFrame): Int32Array {
  const vertices = new Int32Array(positions.length);
  for (let axis = 0; axis < 3; axis++) {
    const shift = origin[axis] - frame.origin[axis];
    const scale = SUBVOXELS / frame.voxelSize[axis];
    const last = frame.dims[axis] * SUBVOXELS - 1;
    for (let at = axis; at < positions.length; at += 3) {
      const nearest = Math.floor((positions[at] + shift) * scale + 0.5);
      vertices[at] = Math.min(last, Math.max(0, nearest));
    }
  }
  return vertices;
}
