import { boundsOfPoints, originFor } from '../../geometry/bounds.ts';
import { type GridFrame, WORLD_AXES, worldBounds } from '../../geometry/grid-frame.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { add, scale, subtract } from '../../geometry/vector.ts';

/** Takes `positions`, in place, from grid coordinates to a mesh's own. */
export function placeInWorld(grid: GridFrame, positions: Float32Array): Pick<Mesh, 'origin' | 'bounds' | 'positions'> {
  const origin = originFor(worldBounds(grid, boundsOfPoints(positions)));
  const start = subtract(grid.origin, origin);
  const [u, v, w] = (grid.axes ?? WORLD_AXES).map((direction, axis) => scale(direction, grid.voxelSize[axis]));
  for (let at = 0; at < positions.length; at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    for (let c = 0; c < 3; c++) positions[at + c] = start[c] + x * u[c] + y * v[c] + z * w[c];
  }
  const { min, max } = boundsOfPoints(positions);
  return { origin, bounds: { min: add(min, origin), max: add(max, origin) }, positions };
}
