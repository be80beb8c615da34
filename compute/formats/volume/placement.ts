import { InputError } from '../../core/errors.ts';
import { type Axes, type FileLayout, type GridFrame, gridToWorld, WORLD_AXES } from '../../geometry/grid-frame.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3, vec3 } from '../../geometry/vector.ts';
import type { PatientPlacement } from './volume.ts';

/** Of the box between three unit axes. A gantry tilts by 30° at most, which leaves 0.87. */
const LEAST_VOLUME = 0.1;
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

/** The grid's own order. */
export const PLAIN_LAYOUT: FileLayout = { fileAxes: [0, 1, 2], isReversed: [false, false, false] };

/** A file's samples as a grid whose axes lie as near to the world's as flips and permutations can bring them. */
export function arrange({ sizes, steps, firstCentre }: PatientPlacement): GridFrame & { layout: FileLayout } {
  const directions = steps.map(normalize);
  const isSound = steps.every((step) => length(step) < Infinity) && firstCentre.every(Number.isFinite);
  if (!isSound || !(Math.abs(dot(cross(directions[0], directions[1]), directions[2])) > LEAST_VOLUME))
    throw new InputError("the volume's spacing, directions or origin are damaged");
  const alignment = (order: Vec3): number =>
    order.reduce((sum, from, axis) => sum + Math.abs(directions[from][axis]), 0);
  const fileAxes = ORDERS.reduce((best, order) => (alignment(order) > alignment(best) ? order : best));
  const forwards = (axis: number, isReversed: boolean): Vec3 => scale(directions[fileAxes[axis]], isReversed ? -1 : 1);
  const [flipsX, flipsY] = [0, 1].map((axis) => directions[fileAxes[axis]][axis] < 0);
  const [x, y] = [forwards(0, flipsX), forwards(1, flipsY)];
  const flipsZ = dot(cross(x, y), directions[fileAxes[2]]) < 0;
  const axes: Axes = [x, y, forwards(2, flipsZ)];
  const isOblique = axes.some((direction, axis) => length(subtract(direction, WORLD_AXES[axis])) > LEAST_TILT);

  const frame = {
    dims: vec3((axis) => sizes[fileAxes[axis]]),
    origin: firstCentre,
    voxelSize: vec3((axis) => length(steps[fileAxes[axis]])),
    ...(isOblique && { axes: axes.map((axis) => add(axis, [0, 0, 0])) as Axes }),
    layout: { fileAxes, isReversed: [flipsX, flipsY, flipsZ] } satisfies FileLayout,
  };
  return { ...frame, origin: gridToWorld(frame, scale(firstSampleOf(frame, frame.layout), -1)) };
}

/** The centre of the voxel that a file stores first, in grid coordinates. */
function firstSampleOf({ dims }: GridFrame, { isReversed }: FileLayout): Vec3 {
  return vec3((axis) => (isReversed[axis] ? dims[axis] - 0.5 : 0.5));
}

/** Undoes `arrange`. */
export function placementOf(frame: GridFrame, layout = frame.layout ?? PLAIN_LAYOUT): PatientPlacement {
  const { dims, voxelSize, axes = WORLD_AXES } = frame;
  const gridAxes = vec3((from) => layout.fileAxes.indexOf(from));
  const [i, j, k] = gridAxes.map((axis) => scale(axes[axis], voxelSize[axis] * (layout.isReversed[axis] ? -1 : 1)));
  const firstCentre = gridToWorld(frame, firstSampleOf(frame, layout));
  return { sizes: vec3((from) => dims[gridAxes[from]]), steps: [i, j, k], firstCentre };
}

/** Multiplies each of the world's coordinates. */
export function rescaled({ sizes, steps: [x, y, z], firstCentre }: PatientPlacement, factors: Vec3): PatientPlacement {
  // Adding zero turns -0 into 0.
  const apply = (vector: Vec3): Vec3 => vec3((axis) => vector[axis] * factors[axis] + 0);
  return { sizes, steps: [apply(x), apply(y), apply(z)], firstCentre: apply(firstCentre) };
}

/** Half a turn about z, which also takes LPS to RAS. */
export const RAS_TO_LPS: Vec3 = [-1, -1, 1];

export const MICRONS_PER_MM = 1000;
