import { boundsOfPoints, originFor } from '../../geometry/bounds.ts';
import { type GridFrame, WORLD_AXES, worldBounds } from '../../geometry/grid-frame.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { add, scale, subtract } from '../../geometry/vector.ts';

/** Takes `positions`, in place, from grid coordinates to a mesh's own. */
export function placeInWorld(
  grid: GridFrame,
  positions: Float32Array,
  origin = originFor(worldBounds(grid, boundsOfPoints(positions))),
): Pick<Mesh, 'origin' | 'bounds' | 'positions'> {
  const start = subtract(grid.origin, origin);
  const [u, v, w] = (grid.axes ?? WORLD_AXES).map((direction, axis) => scale(direction, grid.voxelSize[axis]));
  transform(positions, Float64Array.of(...start, ...u, ...v, ...w));
  const { min, max } = boundsOfPoints(positions);
  return { origin, bounds: { min: add(min, origin), max: add(max, origin) }, positions };
}

/** `map` is the place of the grid's corner, and then a voxel's three edges. */
function transform(positions: Float32Array, map: Float64Array): void {
  for (let at = 0; at < positions.length; at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    positions[at] = map[0] + x * map[3] + y * map[6] + z * map[9];
    positions[at + 1] = map[1] + x * map[4] + y * map[7] + z * map[10];
    positions[at + 2] = map[2] + x * map[5] + y * map[8] + z * map[11];
  }
}
