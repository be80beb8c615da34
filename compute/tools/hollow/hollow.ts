import { InputError, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted, rounded } from '../../core/wording.ts';
import { gridToWorld, voxelVolume, WORLD_AXES } from '../../geometry/grid-frame.ts';
import { length, scale, subtract, type Vec3, vec3, vectorAt } from '../../geometry/vector.ts';
import { MAX_GRID_SIDE, type VoxelData } from '../../geometry/voxel-grid.ts';
import { BitGrid } from '../voxel-editing/bit-grid.ts';
import { combineSlab } from '../voxel-editing/combine-bricks.ts';
import { DRAIN_PER_WALL } from '../voxel-editing/declarations.ts';
import { alongGrid, clearGroove, type Groove } from '../voxel-editing/grooves.ts';
import { checkMemory, resolutionOf } from '../voxel-editing/limits.ts';
import { coreOf, shrinkingBytes } from '../voxel-editing/morphology.ts';
import { removeVoxels } from '../voxel-editing/remove-voxels.ts';
import { solidTool, volumeFacts } from '../voxel-editing/solid-tool.ts';
import { type Cavity, findCavities, forEachRun } from './cavities.ts';
import { furthestIn, nearestIn, wayOut } from './drains.ts';

/** From a cavity to the open. */
type Drain = Vec3[];

export const hollowSolid = solidTool('hollow', async ({ job, up }, grid, parameters) => {
  const wall = parameters.wall as number;
  const points = parameters.drainAt as number[] | undefined;
  if (points && points.length % 3 !== 0) throw new UsageError('drain holes take three numbers each: x, y and z');
  const hasDrains = points !== undefined || parameters.drains !== 'none';
  const diameter =
    (parameters.drainDiameter as number | undefined) ?? Math.max(DRAIN_PER_WALL * wall, length(grid.voxelSize));
  checkFeature(grid, 'a wall', wall, Math.max(...grid.voxelSize));
  // A narrower hole could pass between the centres of voxels.
  if (hasDrains) checkFeature(grid, 'a hole', diameter, length(grid.voxelSize));
  checkMemory(job, grid, { byArea: 2 * shrinkingBytes(grid) });

  const solid = await BitGrid.load(job, grid);
  const core = await coreOf(job, solid, grid, wall);
  const all = await findCavities(job, core);
  const cavities = hasDrains ? withoutPockets(grid, core, all, diameter) : all;
  if (cavities.length === 0) throw new InputError(`a wall of ${wall} leaves no room for a cavity; use a thinner one`);

  const upwards = vec3((axis) => (grid.axes ?? WORLD_AXES)[axis][up === 'y' ? 1 : 2]);
  const directions = { none: [], bottom: [-1], both: [-1, 1] }[parameters.drains as string] ?? [];
  const drains: Drain[] = points ? drainsAt(job, grid, solid, cavities, points, wall) : [];
  for (const [index, cavity] of points ? [] : cavities.entries()) {
    await job.advance('Placing holes', index / cavities.length);
    for (const direction of directions.map((sign) => scale(upwards, sign))) {
      const start = furthestIn(grid, cavity, direction);
      drains.push([start, wayOut(grid, solid, start, direction)]);
    }
  }
  const grooves = drains.flatMap((path) =>
    path.slice(1).map((to, at): Groove => ({ from: path[at], to, radius: diameter / 2 })),
  );
  const data = await removeVoxels(job, grid, 'Hollowing', (edit) => {
    combineSlab('subtract', edit, core);
    for (const groove of grooves) clearGroove(edit, grid.voxelSize, groove);
  });
  const mouths = drains.flatMap((path) => gridToWorld({ ...grid, voxelSize: [1, 1, 1] }, path[1]));
  const facts = {
    cavities: cavities.length,
    pocketsLeftSolid: all.length - cavities.length,
    drainHoles: drains.length,
  };
  return { data, facts: { ...volumeFacts(grid, data), ...facts, ...(drains.length > 0 && { drainsAt: mouths }) } };
});

function checkFeature(grid: VoxelData, feature: string, size: number, least: number): void {
  if (size >= least * (1 - 1e-6)) return;
  const resolution = Math.ceil((1.01 * resolutionOf(grid) * least) / size);
  const finer = resolution <= MAX_GRID_SIDE ? `, or a resolution of ${resolution} or more` : '';
  throw new InputError(
    `${feature} of ${size} is too fine for these voxels; use ${rounded(1.005 * least, 3)} or more${finer}`,
  );
}

/** Takes out of the core the cavities that hold less than the hole's own ball: draining them would gain nothing. */
function withoutPockets(grid: VoxelData, core: BitGrid, cavities: Cavity[], diameter: number): Cavity[] {
  const least = ((Math.PI / 6) * diameter ** 3) / voxelVolume(grid);
  const largest = cavities.reduce((most, { voxelCount }) => Math.max(most, voxelCount), 0);
  const isKept = ({ voxelCount }: Cavity): boolean => voxelCount >= Math.min(least, largest);
  for (const pocket of cavities.filter((cavity) => !isKept(cavity))) {
    forEachRun(pocket, grid.dims[1], (first, last, y, z) => core.clearBetween(first, last + 1, y, z));
  }
  return cavities.filter(isKept);
}

function drainsAt(
  job: Job,
  grid: VoxelData,
  solid: BitGrid,
  cavities: Cavity[],
  points: number[],
  wall: number,
): Drain[] {
  const drained = new Set<Cavity>();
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
