import type { Job } from '../../core/job.ts';
import type { GridFrame } from '../../geometry/voxel-grid.ts';
import type { BitGrid } from '../morphology/bit-grid.ts';
import { distanceUnitOf } from '../morphology/distance-planes.ts';
import { leastThickness, type WallSample } from './survey-walls.ts';

/** In voxels: how far the voxels' own measure of a wall may be out, and how far apart samples may lie. */
const VOXEL_ERROR = 2;
const MAX_STEPS = 48;

/**
 * Gives each voxel of a wall under `depth` voxels thick the thickness of the nearest sample of its own wall, in place of the coarse one in `values`. `walls`
 * has the voxels that stand for walls under two voxels thick, whose coarse thickness means nothing.
 */
export async function spreadSamples(
  job: Job,
  frame: GridFrame,
  walls: BitGrid,
  samples: WallSample[],
  depth: number,
  values: Float32Array,
): Promise<void> {
  const [width, height] = frame.dims;
  const unit = distanceUnitOf(frame);
  let next: number[] = [];
  // A voxel that has its sample is marked by the sign of its value.
  const offer = (x: number, y: number, z: number, value: number): void => {
    const at = x + width * (y + height * z);
    if (!walls.holds(x, y, z) || values[at] <= 0) return;
    const isSameWall = walls.isSet(x, y, z)
      ? value < VOXEL_ERROR * unit
      : value >= unit && Math.abs(values[at] - value) <= VOXEL_ERROR * unit;
    if (!isSameWall) return;
    values[at] = -value;
    next.push(at);
  };
  const offerRound = (x: number, y: number, z: number, value: number): void => {
    for (let side = -1; side <= 1; side += 2) {
      offer(x + side, y, z, value);
      offer(x, y + side, z, value);
      offer(x, y, z + side, value);
    }
  };
  // The thinnest go first, so that a voxel which holds two walls shows the thinner.
  const seeds = samples.filter(({ thickness }) => thickness < depth).sort((a, b) => a.thickness - b.thickness);
  for (const give of [offer, offerRound]) {
    for (const { point, thickness } of seeds)
      give(Math.floor(point[0]), Math.floor(point[1]), Math.floor(point[2]), unit * thickness);
  }
  for (let step = 0; step < MAX_STEPS && next.length > 0; step++) {
    await job.advance('Marking walls', step / MAX_STEPS);
    const front = next;
    next = [];
    for (const at of front)
      offerRound(at % width, Math.floor(at / width) % height, Math.floor(at / (width * height)), -values[at]);
  }
  let greatest = 0;
  for (let at = 0; at < values.length; at++) {
    values[at] = Math.abs(values[at]);
    if (values[at] > greatest) greatest = values[at];
  }
  // A voxel that reads thinner than every wall is a step of a slanting edge.
  const thinnest = leastThickness(samples);
  const least = Math.min(greatest, unit * (thinnest < depth ? thinnest : thinnest - VOXEL_ERROR));
  for (let at = 0; samples.length > 0 && at < values.length; at++)
    if (values[at] > 0 && values[at] < least) values[at] = least;
}
