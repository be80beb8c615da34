// Where holes go. Points are in model units along the grid's axes, as grooves have them.
import { add, dot, length, scale, subtract, type Vec3, vec3 } from '../../geometry/vector.ts';
import type { GridFrame } from '../../geometry/voxel-grid.ts';
import type { BitGrid } from '../morphology/bit-grid.ts';
import { forEachRun, type VoxelRegion } from '../morphology/regions.ts';

function centreOf({ voxelSize }: GridFrame, x: number, y: number, z: number): Vec3 {
  return [(x + 0.5) * voxelSize[0], (y + 0.5) * voxelSize[1], (z + 0.5) * voxelSize[2]];
}

/** The centre of a voxel of the cavities that is nearest to `point`, among those that `isAllowed`. */
export function nearestIn(
  frame: GridFrame,
  cavities: VoxelRegion[],
  point: Vec3,
  isAllowed: (centre: Vec3) => boolean = () => true,
): Vec3 {
  const column = Math.floor(point[0] / frame.voxelSize[0]);
  let [nearest, least] = [point, Infinity];
  for (const cavity of cavities) {
    forEachRun(cavity, frame.dims[1], (first, last, y, z) => {
      for (const x of [Math.min(last, Math.max(first, column)), first, last]) {
        const centre = centreOf(frame, x, y, z);
        const distance = length(subtract(centre, point));
        if (distance < least && isAllowed(centre)) [nearest, least] = [centre, distance];
      }
    });
  }
  return nearest;
}

/** The place of a cavity that lies furthest along `direction`; the middle of it, if that is a flat floor. */
export function furthestIn(frame: GridFrame, cavity: VoxelRegion, direction: Vec3): Vec3 {
  const forEachEnd = (visit: (centre: Vec3) => void): void =>
    forEachRun(cavity, frame.dims[1], (first, last, y, z) => {
      visit(centreOf(frame, first, y, z));
      visit(centreOf(frame, last, y, z));
    });
  let furthest = -Infinity;
  forEachEnd((centre) => {
    furthest = Math.max(furthest, dot(centre, direction));
  });
  const isOnFloor = (centre: Vec3): boolean => dot(centre, direction) > furthest - 0.5 * Math.min(...frame.voxelSize);
  let [sum, count]: [Vec3, number] = [[0, 0, 0], 0];
  forEachEnd((centre) => {
    if (isOnFloor(centre)) [sum, count] = [add(sum, centre), count + 1];
  });
  return nearestIn(frame, [cavity], scale(sum, 1 / count), isOnFloor);
}

/** The centre of an unset voxel near `point`. Of those about as near, it is one that lies along `preferred`. */
export function wayOut(frame: GridFrame, solid: BitGrid, point: Vec3, preferred: Vec3 = [0, 0, 0]): Vec3 {
  const size = frame.voxelSize;
  for (let reach = Math.max(...size); ; reach *= 1.5) {
    const [low, high] = [-reach, reach].map((step) => vec3((axis) => Math.floor((point[axis] + step) / size[axis])));
    let [best, least]: [Vec3 | undefined, number] = [undefined, Infinity];
    for (let z = low[2]; z <= high[2]; z++) {
      for (let y = low[1]; y <= high[1]; y++) {
        for (let x = low[0]; x <= high[0]; x++) {
          if (solid.isSet(x, y, z)) continue;
          const step = subtract(centreOf(frame, x, y, z), point);
          const cost = length(step) - 0.25 * dot(step, preferred);
          if (cost < least) [best, least] = [add(point, step), cost];
        }
      }
    }
    // Nothing beyond the box can cost less than this.
    if (best && least <= 0.75 * reach) return best;
  }
}
