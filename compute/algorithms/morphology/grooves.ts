import { worldToGrid } from '../../geometry/grid-frame.ts';
import { dot, length, scale, subtract, type Vec3, vec3 } from '../../geometry/vector.ts';
import type { GridFrame } from '../../geometry/voxel-grid.ts';
import { layersBetween } from './bit-grid.ts';
import type { SlabEdit } from './remove-voxels.ts';

/** What a ball passes through on a straight line, in model units from the grid's origin and along its axes. */
export interface Groove {
  from: Vec3;
  to: Vec3;
  radius: number;
  /** A cylinder alone, without the ball at each end. */
  isFlat?: boolean;
}

/** A point of the world as a groove has it. */
export function alongGrid(frame: GridFrame, point: Vec3): Vec3 {
  return worldToGrid({ ...frame, voxelSize: [1, 1, 1] }, point);
}

/** Clears the voxels whose centres are in the groove. It is convex, so it meets each row in one span. */
export function clearGroove({ bits, firstZ, endZ }: SlabEdit, size: Vec3, { from, to, radius, isFlat }: Groove): void {
  const reach = (axis: number, first: number, end: number): [number, number] =>
    layersBetween(
      (Math.min(from[axis], to[axis]) - radius) / size[axis],
      (Math.max(from[axis], to[axis]) + radius) / size[axis],
      first,
      end,
    );
  const [[lowY, highY], [lowZ, highZ]] = [reach(1, 0, bits.dims[1]), reach(2, firstZ, endZ)];
  const travel = subtract(to, from);
  const distance = length(travel);
  const direction = scale(travel, 1 / distance);
  for (let z = lowZ; z <= highZ; z++) {
    for (let y = lowY; y <= highY; y++) {
      const row = vec3((axis) => (axis === 0 ? 0 : ((axis === 1 ? y : z) + 0.5) * size[axis] - from[axis]));
      const clear = (low: number, high: number): void =>
        bits.clearBetween((from[0] + low) / size[0], (from[0] + high) / size[0], y, z);
      const first = Math.sqrt(radius ** 2 - row[1] ** 2 - row[2] ** 2);
      if (first >= 0 && !isFlat) clear(-first, first);
      if (distance === 0) continue;
      const last = Math.sqrt(radius ** 2 - (row[1] - travel[1]) ** 2 - (row[2] - travel[2]) ** 2);
      if (last >= 0 && !isFlat) clear(travel[0] - last, travel[0] + last);
      const span = cylinderSpan(row, direction, distance, radius);
      if (span) clear(...span);
    }
  }
}

/** Where the line along x through `row` is in the cylinder that starts at the origin. */
function cylinderSpan(row: Vec3, direction: Vec3, distance: number, radius: number): [number, number] | undefined {
  const along = dot(row, direction);
  const slant = direction[1] ** 2 + direction[2] ** 2;
  let [low, high] = [-Infinity, Infinity];
  if (slant > 1e-18) {
    const miss = row[1] * direction[2] - row[2] * direction[1];
    const half = Math.sqrt(radius ** 2 * slant - miss ** 2) / slant;
    if (!(half >= 0)) return undefined;
    const closest = (along * direction[0]) / slant;
    [low, high] = [closest - half, closest + half];
  } else if (dot(row, row) > radius ** 2) return undefined;
  if (direction[0] === 0) return along >= 0 && along <= distance ? [low, high] : undefined;
  const [start, end] = [-along / direction[0], (distance - along) / direction[0]];
  return [Math.max(low, Math.min(start, end)), Math.min(high, Math.max(start, end))];
}

/** Clears the voxels that a groove's middle line passes through, so that one which is narrower than they are has no break. */
export function clearMiddleLine({ bits, firstZ, endZ }: SlabEdit, size: Vec3, { from, to }: Groove): void {
  const [start, travel] = [
    vec3((axis) => from[axis] / size[axis]),
    vec3((axis) => (to[axis] - from[axis]) / size[axis]),
  ];
  const fractions = [0, 1];
  for (const [axis, first] of [0, 0, firstZ].entries()) {
    const [low, high] = [
      Math.min(start[axis], start[axis] + travel[axis]),
      Math.max(start[axis], start[axis] + travel[axis]),
    ];
    const last = Math.min(high, axis === 2 ? endZ : bits.dims[axis]);
    // The slight lag makes a line through a corner of voxels cross their faces one at a time.
    for (let face = Math.max(first, Math.ceil(low)); face <= last && low < high; face++)
      fractions.push((face - start[axis] - lag(axis)) / travel[axis]);
  }
  fractions.sort((a, b) => a - b);
  for (let at = 1; at < fractions.length; at++) {
    const fraction = Math.min(1, Math.max(0, (fractions[at - 1] + fractions[at]) / 2));
    const [x, y, z] = vec3((axis) => Math.floor(start[axis] + lag(axis) + fraction * travel[axis]));
    if (bits.holds(x, y, z) && z >= firstZ && z < endZ) bits.clearInRow(x, y, z, 1 << (x & 31));
  }
}

function lag(axis: number): number {
  return 1e-6 * (1 + axis * axis);
}
