import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { mention } from '../../core/mentions.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { followedBy, inverseOf, NO_MOTION, type Similarity } from '../../geometry/motion/similarity.ts';
import type { ComputeContext } from '../context.ts';
import { CoarseFit, type Verdict } from './coarse-fit.ts';
import { type FineFit, fitFinely } from './fine-fit.ts';
import { fixedSurfaceOf } from './fixed-surface.ts';
import { readScan, type ScanToFit } from './scan.ts';
import { ScanPair } from './scan-pair.ts';
import { posesNear, searchPoses } from './search-poses.ts';

const LEAST_KEYPOINTS = 30;
/** Of the smaller scan's keypoints: a fit needs the first fraction to agree, and with the second it lies wholly on the other. */
const [LEAST_OVERLAP, WHOLE_OVERLAP] = [0.1, 0.9];
/** For each keypoint that agrees: how many may conflict in a fit that was searched for, and in one that the user began. */
const [MOST_CONFLICTS, MOST_CONFLICTS_FROM_START] = [0.2, 0.4];
/** Another pose with this fraction of the best one's score is as likely. */
const RIVAL = 0.85;
/** Poses whose fractions of stray points differ by less than this are equally good. */
const SAME_STRAYS = 0.003;
/** Features match across this factor of scale, and so many steps of it are tried each way. */
const [SCALE_STEP, SCALE_STEPS] = [1.18, 6];

const SLIDES = 'the surface that the layers share can slide on itself, as a plane, a cylinder or a ball can';
const PICK_PAIRS = `give three pairs of points as a start, with ${mention('from')} and ${mention('to')}`;

export interface RegisterOptions {
  scales: boolean;
  /** A motion to refine, in place of a search. */
  start?: Similarity;
  /** Whether the start comes from picked points, which then settle whatever the shapes leave open. */
  isPicked?: boolean;
}

export interface Registration {
  motion: Similarity;
  rms: number;
  /** The fraction of the moving scan that lies on the fixed one. */
  overlap: number;
}

interface Found {
  pair: ScanPair;
  /** The best first. */
  verdicts: Verdict[];
}

/**
 * The motion that fits one scan to another: point pair features propose poses, ICP on keypoints settles them, the one
 * that the scans contradict least wins, and robust point-to-plane ICP finishes it. It refuses a fit that the shapes do
 * not bear out or do not fix. Each scan is read once, and the rest of the time hardly grows with its size.
 */
export async function register(
  { job, clock }: ComputeContext,
  movingData: CloudData | MeshData,
  fixedData: CloudData | MeshData,
  { scales, start, isPicked }: RegisterOptions,
): Promise<Registration> {
  const [moving, fixed] = await clock.time('read', async () => [
    await readScan(job, movingData),
    await readScan(job, fixedData),
  ]);
  for (const [name, { area }] of Object.entries({ moving, fixed }))
    if (!(area > 0)) throw new InputError(`the ${name} layer has no surface to fit`);
  const [fromMoving, fromFixed] = [moving, fixed].map(({ origin }) => ({ ...NO_MOTION, shift: origin }));
  const asGiven = [fromMoving, start ?? NO_MOTION, inverseOf(fromFixed)].reduce(followedBy);

  const found = await clock.time('search', async () => {
    if (!start) return search(job, moving, fixed, asGiven, scales);
    const pair = new ScanPair(moving, fixed, start.scale, scales);
    return { pair, verdicts: posesNear(pair.fit, pair.toCells(asGiven)) };
  });
  const { pair } = found;
  if (pair.fit.count < LEAST_KEYPOINTS) {
    throw new InputError(
      `the layers have too few points on a surface, or differ too much in size, to be fitted; if their units differ, state them or use ${mention('scale')}`,
    );
  }
  const verdicts = trusted(found, start ? MOST_CONFLICTS_FROM_START : MOST_CONFLICTS);
  const noFit = new InputError(
    start
      ? `the layers do not fit each other near ${isPicked ? 'where the pairs of points put them; check the pairs' : `where they lie; leave out ${mention('refineOnly')}`}`
      : `no pose was found in which the layers fit; they must share about a fifth of their surface${scales ? '' : `, at one size unless you use ${mention('scale')}`}. If they do, ${PICK_PAIRS}`,
  );
  const [best] = verdicts;
  const { source } = pair.fit;
  // An exact plane has no features, so nothing was found.
  const isLoose = best ? !pair.fit.isHeld(best.motion) : !new CoarseFit(source, source, scales).isHeld(NO_MOTION);
  if (isLoose && !isPicked) throw new InputError(`${SLIDES}, so it fixes no pose; ${PICK_PAIRS}`);
  if (!best) throw noFit;
  if (isLoose) job.warn(`${SLIDES}; along it, the fit is only as good as the pairs of points`);
  const rivals = start ? [best] : verdicts.filter(({ score }) => score >= RIVAL * best.score);
  if (rivals.length > 1 && best.agreeing < WHOLE_OVERLAP * pair.fit.count)
    throw new InputError(`the layers fit equally well in ${rivals.length} different poses; ${PICK_PAIRS}`);

  const fits = await clock.time('refine', async () => {
    const surface = await fixedSurfaceOf(job, fixed);
    const all: FineFit[] = [];
    for (const rival of rivals) {
      const motion = isLoose ? asGiven : pair.fromCells(rival.motion);
      const { points, fraction } = pair.pointsNear(motion);
      const fit = await fitFinely(job, points, surface, motion, { cell: pair.cell, scales, isLoose });
      if (fit) all.push({ ...fit, overlap: fit.overlap * fraction });
    }
    return all;
  });
  if (fits.length === 0) throw noFit;
  const { motion, rms, overlap } = bestOf(job, fits, pair, asGiven);
  return { motion: [inverseOf(fromMoving), motion, fromFixed].reduce(followedBy), rms, overlap };
}

function trusted({ pair, verdicts }: Found, mostConflicts: number): Verdict[] {
  const least = Math.max(LEAST_KEYPOINTS / 2, LEAST_OVERLAP * pair.fit.count);
  return verdicts
    .filter(({ agreeing, conflicting }) => agreeing >= least && conflicting <= mostConflicts * agreeing)
    .sort((a, b) => b.score - a.score);
}

/** With `scales`, it starts from the size that gives the scans one area, and goes outwards until a pose fits. */
async function search(
  job: Job,
  moving: ScanToFit,
  fixed: ScanToFit,
  asGiven: Similarity,
  scales: boolean,
): Promise<Found> {
  const steps = Array.from({ length: 2 * SCALE_STEPS + 1 }, (_, at) => (at % 2 ? -1 : 1) * Math.ceil(at / 2));
  const factors = scales ? steps.map((step) => Math.sqrt(fixed.area / moving.area) * SCALE_STEP ** step) : [1];
  const tries: (Found & { merit: number })[] = [];
  for (const factor of factors) {
    const pair = new ScanPair(moving, fixed, factor, scales);
    const verdicts = pair.fit.count < LEAST_KEYPOINTS ? [] : await searchPoses(job, pair.fit, pair.toCells(asGiven));
    const [best] = trusted({ pair, verdicts }, MOST_CONFLICTS);
    tries.push({ pair, verdicts, merit: best ? best.score / pair.fit.count : 0 });
    if (
      best &&
      best.score > 2.5 * LEAST_OVERLAP * pair.fit.count &&
      best.conflicting < (MOST_CONFLICTS / 5) * best.agreeing
    )
      break;
  }
  return tries.reduce((best, other) => (other.merit > best.merit ? other : best));
}

/** Of the poses of a part that is symmetric or nearly so: that which its small features bear out, or else the nearest. */
function bestOf(job: Job, fits: FineFit[], pair: ScanPair, asGiven: Similarity): FineFit {
  const tolerance = 4 * Math.min(...fits.map(({ deviation }) => deviation)) + 0.01 * pair.cell;
  const strays = fits.map(
    ({ heights }) => heights.filter((height) => Math.abs(height) > tolerance).length / heights.length,
  );
  const equals = fits.filter((_, at) => strays[at] <= 1.2 * Math.min(...strays) + SAME_STRAYS);
  if (equals.length > 1)
    job.warn('the shape is symmetric and fits in several poses; the nearest that was found is taken');
  const travel = ({ motion }: FineFit): number => pair.fit.distanceBetween(pair.toCells(motion), pair.toCells(asGiven));
  return equals.reduce((best, other) => (travel(other) < travel(best) ? other : best));
}
