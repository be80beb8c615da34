import { length, subtract } from '../../../geometry/vector.ts';
import { PointBins } from '../solid/point-bins.ts';
import type { SolidVoxels } from '../solid/volume.ts';
import { measureLimb } from './limb.ts';
import type { Thinning } from './thin.ts';

/** A limb less slender than this is hidden at every detail. */
const LEAST_SLENDERNESS = 0.7;

/**
 * The voxels at which a branch might end. Where a longer branch passes near one, as when two ridges run side by side
 * in one flat limb, it has that rival's nearest voxel and the most slenderness that it can then be credited with.
 */
export type Tips = Map<number, { rival: number; credit: number } | undefined>;

export async function findTips(
  volume: SolidVoxels,
  { parents, kernel, tips, heights, standsOut }: Thinning,
  advance: (fraction: number) => Promise<void>,
): Promise<Tips> {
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
    found.set(run[0], rival && { rival: volume.slotOf(volume.cellAt(rival.point)), credit });
    for (const slot of run) taken.add(volume.pointOf(slot));
  }
  return found;
}
