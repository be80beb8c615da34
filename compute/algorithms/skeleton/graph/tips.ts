import { length, subtract } from '../../../geometry/vector.ts';
import { PointBins } from '../solid/point-bins.ts';
import type { SolidVoxels } from '../solid/volume.ts';
import { measureLimb } from './limb.ts';
import type { Thinning } from './thin.ts';

/** A ball is inside a bigger one, give or take the grid, if the depth between them rises faster than this. */
const COVERED_SLOPE = 0.75;
/** A tip whose ball sticks out less than this fraction of another's radius is not worth measuring. */
const LEAST_EXCESS = 0.12;
/** A limb less slender than this is hidden at every detail. */
const LEAST_SLENDERNESS = 0.7;

/**
 * The voxels at which a branch might end. Where a longer branch passes near one, as when two ridges run side by side
 * in one flat limb, it has that rival's nearest voxel and the most slenderness that it can then be credited with.
 */
export type Tips = Map<number, { rival: number; credit: number } | undefined>;

/** For each voxel, the one that reaches farthest out of those whose way to the kernel leads through it. */
function farthestTips(
  volume: SolidVoxels,
  { removed, parents }: Thinning,
): { tips: Int32Array; heights: Float32Array; standsOut: number[] } {
  const { cells, depths, count } = volume;
  const tips = new Int32Array(count);
  const heights = new Float32Array(count);
  for (let slot = 0; slot < count; slot++) {
    tips[slot] = slot;
    heights[slot] = depths[cells[slot]];
  }
  const standsOut: number[] = [];
  const isStandingOut = new Uint8Array(count);
  for (let time = 0; time < removed.length; time++) {
    const slot = removed[time];
    const parent = parents[slot];
    const depth = depths[cells[parent]];
    const tip = tips[slot];
    // The way up to the ridge zigzags, so only the straight distance tells whether the tip's ball is covered.
    const excess = depths[cells[tip]] + COVERED_SLOPE * volume.gapBetween(tip, parent) - depth;
    if (excess <= 0 && !isStandingOut[tip]) continue;
    const height = heights[slot] + COVERED_SLOPE * volume.gapBetween(slot, parent);
    if (excess > LEAST_EXCESS * depth + 0.75 && !isStandingOut[tip]) {
      isStandingOut[tip] = 1;
      standsOut.push(tip);
    }
    if (height <= heights[parent]) continue;
    heights[parent] = height;
    tips[parent] = tip;
  }
  return { tips, heights, standsOut };
}

export async function findTips(
  volume: SolidVoxels,
  thinning: Thinning,
  advance: (fraction: number) => Promise<void>,
): Promise<Tips> {
  const { parents, kernel } = thinning;
  const { tips, heights, standsOut } = farthestTips(volume, thinning);
  const runs = standsOut.map((tip) => {
    const run = [tip];
    for (let at = tip; tips[at] === tip && parents[at] >= 0; run.push(at)) at = parents[at];
    return run;
  });
  const heightOf = (run: number[]): number => heights[run[run.length - 2]];
  runs.sort((a, b) => heightOf(b) - heightOf(a) || a[0] - b[0]);

  const taken = new PointBins();
  for (const slot of kernel) taken.add(volume.pointOf(slot));
  const found: Tips = new Map();
  for (const [index, run] of runs.entries()) {
    await advance(index / runs.length);
    const { slenderness, halfWidth } = measureLimb(volume, run).neck;
    if (slenderness < LEAST_SLENDERNESS) continue;
    const [tip, radius] = [volume.pointOf(run[0]), volume.depthOf(run[0])];
    const rival = taken
      .within(tip, (slenderness + 1) * halfWidth - radius)
      .map((point) => ({ point, gap: length(subtract(point, tip)) }))
      .sort((a, b) => a.gap - b.gap)
      .find(({ point }) => volume.sees(tip, point));
    if (rival && rival.gap < radius / 4) continue;
    const credit = rival ? Math.max(LEAST_SLENDERNESS, (rival.gap + radius) / halfWidth - 1) : Infinity;
    found.set(run[0], rival && { rival: volume.slots[volume.cellAt(rival.point)], credit });
    for (const slot of run) taken.add(volume.pointOf(slot));
  }
  return found;
}
