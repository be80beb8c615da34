import { lowestBit } from '../../core/bits.ts';
import { squaredDistancesInSteps } from '../../geometry/distance-transform.ts';
import type { Facts } from '../../geometry/facts.ts';
import { voxelVolume } from '../../geometry/grid-frame.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { unpackMask, withDenseAttribute } from '../../geometry/voxel-dense.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import { BitGrid, spanMask } from '../voxel-editing/bit-grid.ts';
import { THICKNESS } from '../voxel-editing/declarations.ts';
import { spacingOf, unitOf } from '../voxel-editing/distance-planes.ts';
import { brickBytes, checkMemory } from '../voxel-editing/limits.ts';
import { solidTool } from '../voxel-editing/solid-tool.ts';
import { type Ball, inscribedBalls } from './inscribed-balls.ts';

export const wallThickness = solidTool('thickness', async ({ job }, grid, parameters) => {
  const { dims, voxelCount } = grid;
  const area = dims[0] * dims[1];
  checkMemory(job, grid, { byVolume: 9 * area * dims[2] + 4 * voxelCount, byArea: 16 * brickBytes(grid) });
  await job.store.needRoom(4 * voxelCount);
  const spacing = spacingOf(grid);
  const advance = (share: number): Promise<void> => job.advance('Measuring depth', share);
  const depths = await squaredDistancesInSteps(
    await unpackMask(job.store, grid),
    dims,
    { to: 'unset', spacing },
    advance,
  );
  for (let at = 0; at < depths.length; at++) depths[at] = Math.sqrt(depths[at]);
  const balls = await inscribedBalls(job, depths, voxelCount, dims, spacing);

  // The largest balls go first, so each voxel is written once, over its depth.
  balls.sort((a, b) => b.diameter - a.diameter);
  const waiting = await BitGrid.load(job, grid);
  for (const [index, ball] of balls.entries()) {
    if (index % 64 === 0) await job.advance('Filling balls', index / balls.length);
    fillBall(ball, spacing, ball.diameter * unitOf(grid), waiting, depths);
  }
  const format = { name: THICKNESS, type: 'float32', components: 1 } as const;
  const data = await withDenseAttribute(job.store, grid, format, (first, end) =>
    depths.subarray(first * area, end * area),
  );
  return { data, facts: thicknessFacts(grid, depths, parameters.thinnerThan as number | undefined) };
});

/** Gives `value` to the ball's voxels that are still waiting for one. */
function fillBall({ at, reach }: Ball, spacing: Vec3, value: number, waiting: BitGrid, values: Float32Array): void {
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
        waiting.clearInRow(x, y, z, word);
        const start = x + width * (y + height * z);
        for (let rest = word; rest !== 0; rest &= rest - 1) values[start + lowestBit(rest)] = value;
      }
    }
  }
}

function thicknessFacts(grid: VoxelData, values: Float32Array, thinnerThan: number | undefined): Facts {
  const limit = Math.fround(thinnerThan ?? 0);
  let [least, greatest, sum, thin] = [Infinity, 0, 0, 0];
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (value === 0) continue;
    if (value < least) least = value;
    if (value > greatest) greatest = value;
    if (value < limit) thin++;
    sum += value;
  }
  return {
    volume: grid.voxelCount * voxelVolume(grid),
    leastThickness: least,
    meanThickness: sum / grid.voxelCount,
    greatestThickness: greatest,
    ...(thinnerThan !== undefined && { thinVolume: thin * voxelVolume(grid) }),
  };
}
