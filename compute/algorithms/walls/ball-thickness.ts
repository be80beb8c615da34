import { lowestBit } from '../../core/bits.ts';
import type { Job } from '../../core/job.ts';
import { squaredDistancesInSteps } from '../../geometry/distance-transform.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { unpackMask } from '../../geometry/voxel-dense.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import { BitGrid, spanMask } from '../morphology/bit-grid.ts';
import { distanceUnitOf, spacingOf } from '../morphology/distance-planes.ts';
import { type Ball, inscribedBalls } from './inscribed-balls.ts';

/** The sine of half of 35°: in a blunter edge, a ball grows by more than this fraction of the way that it moves. */
const EDGE_GROWTH = 0.3;
/** An edge narrows to its body's thickness over this, along half that thickness or more. A swelling is not one. */
const SHARP = 3;
/** In voxels. Over a shorter way, the voxels' steps hide how depth changes. */
const LEAST_WAY = 2.5;

/**
 * For every voxel of the grid, the diameter of the largest ball that holds it and fits in the solid (Hildebrand and
 * Rüegsegger), or zero. A ball that is small only because it sits in an edge counts as the ball behind it.
 */
export async function ballThickness(job: Job, grid: VoxelData): Promise<Float32Array> {
  const { dims } = grid;
  const spacing = spacingOf(grid);
  const advance = (fraction: number): Promise<void> => job.advance('Measuring depth', fraction);
  const depths = await squaredDistancesInSteps(
    await unpackMask(job.store, grid),
    dims,
    { to: 'unset', spacing },
    advance,
  );
  for (let at = 0; at < depths.length; at++) depths[at] = Math.sqrt(depths[at]);
  const owners = new Int32Array(depths.length);
  const balls = await inscribedBalls(job, depths, owners, grid.voxelCount, dims, spacing);

  // The largest balls go first, so each voxel is given to one just once.
  balls.sort((a, b) => b.diameter - a.diameter);
  const waiting = await BitGrid.load(job, grid);
  const depthAt = ([x, y, z]: number[]): number =>
    waiting.holds(x, y, z) ? depths[x + dims[0] * (y + dims[1] * z)] : 0;
  // The largest ball so far that holds a voxel or one next to it. The tip of a corner may stand just clear of all.
  const holderOf = ([x, y, z]: Vec3): number => {
    let largest = Infinity;
    for (let near = 0; near < 27; near++) {
      const [nearX, nearY, nearZ] = [x - 1 + (near % 3), y - 1 + (((near / 3) | 0) % 3), z - 1 + ((near / 9) | 0)];
      const at = nearX + dims[0] * (nearY + dims[1] * nearZ);
      if (waiting.holds(nearX, nearY, nearZ) && depths[at] > 0 && !waiting.isSet(nearX, nearY, nearZ))
        largest = Math.min(largest, owners[at]);
    }
    return largest;
  };
  // For each ball, the diameter that it grows to as it leaves its edge; and for each size of body, its smallest such balls.
  const [bodies, sharp] = [new Float32Array(balls.length), new Map<number, number>()];
  const sizeOf = (diameter: number): number => Math.round(2 * Math.log2(diameter));
  for (const [index, ball] of balls.entries()) {
    if (index % 64 === 0) await job.advance('Filling balls', index / balls.length);
    const holder = holderOf(ball.at);
    bodies[index] = holder < index && isInEdge(ball, balls[holder], spacing, depthAt) ? bodies[holder] : ball.diameter;
    if (fillBall(ball, spacing, index, waiting, owners) && SHARP * ball.diameter < bodies[index])
      sharp.set(sizeOf(bodies[index]), 1 + (sharp.get(sizeOf(bodies[index])) ?? 0));
  }
  const diameters = Float32Array.from(
    balls,
    ({ diameter }, index) =>
      distanceUnitOf(grid) * ((sharp.get(sizeOf(bodies[index])) ?? 0) > bodies[index] / 2 ? bodies[index] : diameter),
  );
  for (let at = 0; at < depths.length; at++) if (depths[at] > 0) depths[at] = diameters[owners[at]];
  return depths;
}

/** Whether the solid narrows quickly from the ball that holds this one's centre, and on beyond it. A neck widens again. */
function isInEdge({ at }: Ball, holder: Ball, spacing: Vec3, depthAt: (voxel: number[]) => number): boolean {
  const away = at.map((value, axis) => value - holder.at[axis]);
  const distance = Math.hypot(...away.map((value, axis) => value * spacing[axis]));
  const depth = depthAt(at);
  if (depthAt(holder.at) - depth < EDGE_GROWTH * distance - 0.25) return false;
  const way = Math.max(LEAST_WAY * Math.max(...spacing), depth);
  const beyond = depthAt(at.map((value, axis) => Math.round(value + (away[axis] * way) / distance)));
  return beyond <= Math.max(0, depth - (EDGE_GROWTH * way) / 2);
}

/** Gives `value` to the ball's voxels that are still waiting for one, and says whether there were any. */
function fillBall({ at, reach }: Ball, spacing: Vec3, value: number, waiting: BitGrid, values: Int32Array): boolean {
  let isUsed = false;
  const [width, height, depth] = waiting.dims;
  const layers = Math.floor(reach / spacing[2]);
  for (let z = Math.max(0, at[2] - layers); z <= Math.min(depth - 1, at[2] + layers); z++) {
    const disc = Math.max(0, reach ** 2 - ((z - at[2]) * spacing[2]) ** 2);
    const rows = Math.floor(Math.sqrt(disc) / spacing[1]);
    for (let y = Math.max(0, at[1] - rows); y <= Math.min(height - 1, at[1] + rows); y++) {
      const half = Math.floor(Math.sqrt(Math.max(0, disc - ((y - at[1]) * spacing[1]) ** 2)) / spacing[0]);
      const first = Math.max(0, at[0] - half);
      const last = Math.min(width - 1, at[0] + half);
      for (let x = first & ~31; x <= last; x += 32) {
        const word = waiting.row(x, y, z) & spanMask(first - x, last - x);
        if (word === 0) continue;
        isUsed = true;
        waiting.clearInRow(x, y, z, word);
        const start = x + width * (y + height * z);
        for (let rest = word; rest !== 0; rest &= rest - 1) values[start + lowestBit(rest)] = value;
      }
    }
  }
  return isUsed;
}
