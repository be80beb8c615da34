import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { mention } from '../../core/mentions.ts';
import { median, quantile } from '../../core/quantile.ts';
import { seededRandom } from '../../core/random.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import type { BitGrid } from '../morphology/bit-grid.ts';
import { combineGrids } from '../morphology/combine-bricks.ts';
import { voxelsInRange } from '../segmentation/in-range.loop.ts';
import { gridOfIslands, islandAt, islandsOf } from '../segmentation/islands.ts';
import type { ScalarVolume } from '../segmentation/scalar-volume.ts';
import { rangeWithin, type Surroundings, surroundingsOf } from '../segmentation/surroundings.ts';

/** Of the way to the background. Blur dims a tight narrowing, which then joins its two sides only at one of the later ones. */
const LEVELS = [0.5, 0.65, 0.75];
/** A later level must bring in this much more vessel, and may swell the mask only so far; more is a leak. */
const [LEAST_GAIN, MOST_SWELLING] = [1.1, 2.2];
const SAMPLES = 200_000;
/** A scan shows one thing alone if all else, but for this fraction of its voxels, is within noise of one value. */
const MOST_OTHER = 0.25;
const LEAST_DEVIATIONS = 4;

/** For a scan of one thing on an even background, as a phantom's or a subtracted angiogram is. */
function plainSurroundings(volume: ScalarVolume): Surroundings {
  const random = seededRandom(1);
  const [width, height, depth] = volume.frame.dims;
  const values = Float64Array.from({ length: SAMPLES }, () =>
    volume.at(Math.floor(width * random()), Math.floor(height * random()), Math.floor(depth * random())),
  ).filter(Number.isFinite);
  const background = median(values);
  const noise = 1.4826 * median(values.map((value) => Math.abs(value - background)));
  const [darker, brighter] = [-1, 1].map((side) =>
    values.filter((value) => side * (value - background) > LEAST_DEVIATIONS * noise),
  );
  const [other, rest] = darker.length > brighter.length ? [darker, brighter] : [brighter, darker];
  // Blur leaves a vessel's own value only along its middle.
  const own = quantile(other, other === brighter ? 0.9 : 0.1);
  const count = other.filter((value) => (value - background) / (own - background) > 0.5).length;
  if (count === 0 || count > MOST_OTHER * values.length || rest.length > 0.1 * other.length)
    throw new InputError(
      `the scan shows more than one vessel on an even background; give a point in the vessel with ${mention('from')}, or make a mask of it with Threshold or Grow`,
    );
  return other === brighter ? { own, darker: background } : { own, brighter: background };
}

/** The vessel that holds the points, or the largest one, as a mask that is joined through its narrowings. */
export async function findLumen(job: Job, volume: ScalarVolume, points: Vec3[]): Promise<BitGrid> {
  const surroundings = points.length > 0 ? surroundingsOf(volume, points[0]) : plainSurroundings(volume);
  let core: BitGrid | undefined;
  let best: { bits: BitGrid; held: number; reached: number } | undefined;
  for (const level of LEVELS) {
    const inRange = await voxelsInRange(job, volume, rangeWithin(surroundings, level));
    core ??= inRange;
    const islands = await islandsOf(job, inRange);
    const atPoints = points.map((point) => islandAt(volume.frame, islands, point));
    const island = points.length > 0 ? atPoints[0] : islands[0];
    if (!island) continue;
    const bits = gridOfIslands(volume.frame.dims, [island]);
    const [held, reached] = [
      combineGrids('intersect', bits, core).count(),
      atPoints.filter((one) => one === island).length,
    ];
    if (best && island.voxelCount > MOST_SWELLING * held) break;
    if (!best || reached > best.reached || held > LEAST_GAIN * best.held) best = { bits, held, reached };
    if (reached > 1) break;
  }
  if (!best) throw new InputError('there is no vessel at that point');
  return best.bits;
}
