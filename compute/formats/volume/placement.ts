import { InputError } from '../../core/errors.ts';
import { rounded } from '../../core/wording.ts';
import { type Axes, type GridFrame, gridToWorld, WORLD_AXES } from '../../geometry/grid-frame.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3, vec3 } from '../../geometry/vector.ts';
import type { Placement } from './volume.ts';

/** Headers round directions to as few as four decimals. */
const MAX_SHEAR = 1e-3;
/** Less than this is float32 noise, and moves the far end of the largest grid by a 200th of a voxel. */
const LEAST_TILT = 1e-6;
const ORDERS: Vec3[] = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 0, 2],
  [1, 2, 0],
  [2, 0, 1],
  [2, 1, 0],
];

/** A file's samples as a grid whose axes lie as near to the world's as flips and permutations can bring them. */
export interface Arrangement {
  frame: GridFrame;
  /** For each of the grid's axes: the file's that it is, and whether that runs the other way. */
  fileAxes: Vec3;
  isReversed: boolean[];
}

export function arrange({ sizes, steps, firstCentre }: Placement): Arrangement {
  if (!steps.every((step) => length(step) > 0 && length(step) < Infinity) || !firstCentre.every(Number.isFinite))
    throw new InputError("the volume's spacing, directions or origin are damaged");
  const directions = steps.map(normalize);
  const shear = Math.max(...directions.map((direction, axis) => Math.abs(dot(direction, directions[(axis + 1) % 3]))));
  if (shear > MAX_SHEAR) {
    const degrees = rounded((Math.asin(Math.min(1, shear)) * 180) / Math.PI, 2);
    throw new InputError(
      `the volume's axes are ${degrees}° out of square, as from a tilted gantry; resample it to square axes first`,
    );
  }
  const alignment = (order: Vec3): number =>
    order.reduce((sum, from, axis) => sum + Math.abs(directions[from][axis]), 0);
  const fileAxes = ORDERS.reduce((best, order) => (alignment(order) > alignment(best) ? order : best));
  const isReversed = fileAxes.map((from, axis) => directions[from][axis] < 0);
  const [x, y] = fileAxes.map((from, axis) => scale(directions[from], isReversed[axis] ? -1 : 1));
  const z = normalize(cross(x, y));
  isReversed[2] = dot(z, directions[fileAxes[2]]) < 0;
  const axes: Axes = [x, cross(z, x), z];

  let origin = firstCentre;
  for (const [axis, from] of fileAxes.entries())
    origin = add(origin, scale(steps[from], isReversed[axis] ? sizes[from] - 0.5 : -0.5));
  const isOblique = axes.some((direction, axis) => length(subtract(direction, WORLD_AXES[axis])) > LEAST_TILT);
  const [dims, voxelSize] = [vec3((axis) => sizes[fileAxes[axis]]), vec3((axis) => length(steps[fileAxes[axis]]))];
  return { frame: { dims, origin, voxelSize, ...(isOblique && { axes }) }, fileAxes, isReversed };
}

export function placementOf(frame: GridFrame): Placement {
  const [x, y, z] = (frame.axes ?? WORLD_AXES).map((direction, axis) => scale(direction, frame.voxelSize[axis]));
  return { sizes: frame.dims, steps: [x, y, z], firstCentre: gridToWorld(frame, [0.5, 0.5, 0.5]) };
}

/** Multiplies each of the world's coordinates. */
export function rescaled({ sizes, steps: [x, y, z], firstCentre }: Placement, factors: Vec3): Placement {
  // Adding zero turns -0 into 0.
  const apply = (vector: Vec3): Vec3 => vec3((axis) => vector[axis] * factors[axis] + 0);
  return { sizes, steps: [apply(x), apply(y), apply(z)], firstCentre: apply(firstCentre) };
}

/** Half a turn about z, which also takes LPS to RAS. */
export const RAS_TO_LPS: Vec3 = [-1, -1, 1];
