import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { coordinate } from '../../core/wording.ts';
import type { GridFrame } from '../../geometry/grid-frame.ts';
import { worldToGrid } from '../../geometry/grid-frame.ts';
import { length, type Vec3, vec3 } from '../../geometry/vector.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { findRegions, forEachRun, type VoxelRegion } from '../morphology/regions.ts';
import { withRegions } from '../morphology/voids.ts';

/** In voxels. A click lands on a surface, or on a speck of noise, and so may just miss what it means. */
const PICK_REACH = 1.5;

/** The parts of a grid that are joined by faces, largest first. Time is about linear in the runs of voxels. */
export async function islandsOf(job: Job, bits: BitGrid): Promise<VoxelRegion[]> {
  return (await findRegions(job, bits, 'set')).sort((a, b) => b.voxelCount - a.voxelCount);
}

export function gridOfIslands(dims: Vec3, islands: VoxelRegion[]): BitGrid {
  return withRegions(new BitGrid(dims), islands);
}

/** The island that holds a point, or else the largest that is within a voxel or so of it. */
export function islandAt(frame: GridFrame, islands: VoxelRegion[], point: Vec3): VoxelRegion | undefined {
  const [x, y, z] = worldToGrid(frame, point);
  const gapTo = (island: VoxelRegion): number => {
    let least = Infinity;
    forEachRun(island, frame.dims[1], (first, last, row, layer) => {
      if (Math.abs(layer + 0.5 - z) > PICK_REACH + 0.5 || Math.abs(row + 0.5 - y) > PICK_REACH + 0.5) return;
      const gaps = [
        Math.max(first - x, x - last - 1),
        Math.max(row - y, y - row - 1),
        Math.max(layer - z, z - layer - 1),
      ];
      least = Math.min(least, length(vec3((axis) => Math.max(0, gaps[axis]))));
    });
    return least;
  };
  const gaps = islands.map(gapTo);
  return islands[gaps.includes(0) ? gaps.indexOf(0) : gaps.findIndex((gap) => gap <= PICK_REACH)];
}

export function missedPoint(point: Vec3, what: string): InputError {
  return new InputError(`there is no ${what} at ${point.map(coordinate).join(',')}`);
}
