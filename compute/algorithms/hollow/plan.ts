// What hollowing a grid and hollowing a mesh share: which cavities there are, and where their holes go.
import { InputError, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted, rounded } from '../../core/wording.ts';
import { type GridFrame, gridToWorld, voxelVolume, WORLD_AXES } from '../../geometry/grid-frame.ts';
import type { Report } from '../../geometry/report.ts';
import { length, scale, subtract, type Vec3, vec3, vectorAt } from '../../geometry/vector.ts';
import { MAX_GRID_SIDE } from '../../geometry/voxel-grid.ts';
import type { ComputeContext } from '../context.ts';
import type { BitGrid } from '../morphology/bit-grid.ts';
import { alongGrid, type Groove } from '../morphology/grooves.ts';
import { resolutionOf } from '../morphology/limits.ts';
import { findRegions, forEachRun, type VoxelRegion } from '../morphology/regions.ts';
import { findVoids, touches, withRegions } from '../morphology/voids.ts';
import { DRAIN_PER_WALL } from './defaults.ts';
import { furthestIn, nearestIn, wayOut } from './drains.ts';

/** From a cavity to the open. */
type Drain = Vec3[];

export interface HollowOptions {
  wall: number;
  drains: 'none' | 'bottom' | 'both';
  drainAt?: number[];
  drainDiameter?: number;
  resolution?: number;
}

export interface Settings {
  wall: number;
  diameter: number;
  /** Of holes, in place of those that `sides` asks for. */
  points: number[] | undefined;
  /** -1 for a hole at the bottom of each cavity, and 1 for one at its top. */
  sides: number[];
}

export interface Interior {
  /** The solid with its voids filled. */
  filled: BitGrid;
  voids: VoxelRegion[];
  /** The voxels of `filled` that lie deeper than the wall. The pockets that stay solid are taken out of it. */
  core: BitGrid;
}

export interface Plan {
  /** The cavities, with the voids that they open. */
  emptied: BitGrid;
  grooves: Groove[];
  report: Report;
}

export function settingsOf(options: HollowOptions, frame: GridFrame): Settings {
  const { wall, drainAt: points } = options;
  if (points && points.length % 3 !== 0) throw new UsageError('drain holes take three numbers each: x, y and z');
  const sides = points ? [] : { none: [], bottom: [-1], both: [-1, 1] }[options.drains];
  const diameter = options.drainDiameter ?? Math.max(DRAIN_PER_WALL * wall, length(frame.voxelSize));
  checkFeature(frame, 'a wall', wall, Math.max(...frame.voxelSize));
  return { wall, diameter, points, sides };
}

export function hasDrains({ points, sides }: Settings): boolean {
  return points !== undefined || sides.length > 0;
}

/** Chooses, among the regions of the core, the cavities to empty and where their drain holes go. */
export async function planHollow(
  { job, up }: ComputeContext,
  frame: GridFrame,
  { filled, voids, core }: Interior,
  settings: Settings,
): Promise<Plan> {
  const { wall, diameter, points, sides } = settings;
  const all = await findRegions(job, core, 'set');
  let cavities = hasDrains(settings) ? withoutPockets(frame, core, all, diameter) : all;
  if (cavities.length === 0) throw new InputError(`a wall of ${wall} leaves no room for a cavity; use a thinner one`);
  const pocketsLeftSolid = all.length - cavities.length;
  const opened = voids.filter((region) => touches(core, region));
  let emptied = withRegions(core, opened);
  if (opened.length > 0) {
    // Whatever a cavity and a void surround between them would lie loose.
    emptied = withRegions(emptied, await findVoids(job, emptied));
    cavities = await findRegions(job, emptied, 'set');
  }

  const upwards = vec3((axis) => (frame.axes ?? WORLD_AXES)[axis][up === 'y' ? 1 : 2]);
  const drains: Drain[] = points ? drainsAt(job, frame, filled, cavities, points, wall) : [];
  for (const [index, cavity] of cavities.entries()) {
    await job.advance('Placing holes', index / cavities.length);
    for (const direction of sides.map((sign) => scale(upwards, sign))) {
      const start = furthestIn(frame, cavity, direction);
      drains.push([start, wayOut(frame, filled, start, direction)]);
    }
  }
  const grooves = drains.flatMap((path) =>
    path.slice(1).map((to, at): Groove => ({ from: path[at], to, radius: diameter / 2 })),
  );
  const mouths = drains.flatMap((path) => gridToWorld({ ...frame, voxelSize: [1, 1, 1] }, path[1]));
  const report = { cavities: cavities.length, pocketsLeftSolid, drainHoles: drains.length };
  return { emptied, grooves, report: { ...report, ...(drains.length > 0 && { drainsAt: mouths }) } };
}

export function checkFeature(grid: GridFrame, feature: string, size: number, least: number): void {
  if (size >= least * (1 - 1e-6)) return;
  const resolution = Math.ceil((1.01 * resolutionOf(grid) * least) / size);
  const finer = resolution <= MAX_GRID_SIDE ? `, or a resolution of ${resolution} or more` : '';
  throw new InputError(
    `${feature} of ${size} is too fine for these voxels; use ${rounded(1.005 * least, 3)} or more${finer}`,
  );
}

/** Takes out of the core the cavities that hold less than the hole's own ball: draining them would gain nothing. */
function withoutPockets(grid: GridFrame, core: BitGrid, cavities: VoxelRegion[], diameter: number): VoxelRegion[] {
  const least = ((Math.PI / 6) * diameter ** 3) / voxelVolume(grid);
  const largest = cavities.reduce((most, { voxelCount }) => Math.max(most, voxelCount), 0);
  const isKept = ({ voxelCount }: VoxelRegion): boolean => voxelCount >= Math.min(least, largest);
  for (const pocket of cavities.filter((cavity) => !isKept(cavity))) {
    forEachRun(pocket, grid.dims[1], (first, last, y, z) => core.clearBetween(first, last + 1, y, z));
  }
  return cavities.filter(isKept);
}

function drainsAt(
  job: Job,
  grid: GridFrame,
  solid: BitGrid,
  cavities: VoxelRegion[],
  points: number[],
  wall: number,
): Drain[] {
  const drained = new Set<VoxelRegion>();
  const drains = Array.from({ length: points.length / 3 }, (_, index) => {
    const point = alongGrid(grid, vectorAt(points, index));
    const { cavity, start, distance } = cavities
      .map((one) => ({ cavity: one, start: nearestIn(grid, [one], point) }))
      .map((one) => ({ ...one, distance: length(subtract(one.start, point)) }))
      .reduce((best, one) => (one.distance < best.distance ? one : best));
    if (!(distance < 2 * length(vec3((axis) => grid.dims[axis] * grid.voxelSize[axis])))) {
      throw new InputError(`the point of hole ${index + 1} is nowhere near the solid`);
    }
    if (distance > 4 * wall) job.warn(`hole ${index + 1} is ${rounded(distance, 3)} from the nearest cavity`);
    drained.add(cavity);
    return [start, point, wayOut(grid, solid, point)];
  });
  const sealed = cavities.length - drained.size;
  if (sealed > 0) job.warn(`${counted(sealed, 'cavity has', 'cavities have')} no drain hole`);
  return drains;
}
