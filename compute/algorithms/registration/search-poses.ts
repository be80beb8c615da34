import type { Job } from '../../core/job.ts';
import { moved, type Similarity } from '../../geometry/motion/similarity.ts';
import { dot, length, subtract } from '../../geometry/vector.ts';
import type { CoarseFit, Verdict } from './coarse-fit.ts';
import { type Proposal, proposePoses } from './pair-features.loop.ts';

const [MOST_PROPOSALS, MOST_TRIED, MOST_KEPT] = [600, 40, 10];
/** The widths of ICP's rounds, in cells: for a start that is far off, a rough one, and one that is nearly right. */
const FAR = [8, 8, 6, 6, 4, 4, 3, 3];
const ROUGH = [2.5, 2, 1.5, 1, 0.7, 0.5];
const NEAR = [0.7, 0.5, 0.4, 0.3, 0.3];
const ROUGH_POINTS = 250;
/** Proposals within this many cells, and the angle of this cosine, are votes for one pose. */
const [SAME_PLACE, SAME_COSINE] = [2.5, 0.93];
/** Settled poses within this many cells are one. */
const SAME_POSE = 1.5;
/** A fit whose scale drifts by more than this factor has shrunk on to some smooth spot. */
const MOST_DRIFT = 1.5;

/** The distinct poses that ICP reaches from `start`, the best first. */
export function posesNear(fit: CoarseFit, start: Similarity): Verdict[] {
  const schedules = [NEAR, [...ROUGH, ...NEAR], [...FAR, ...ROUGH, ...ROUGH, ...NEAR]];
  const verdicts = schedules.map((widths) => fit.judge(fit.settle(start, [...widths, ...NEAR])));
  return distinct(fit, verdicts, start.scale);
}

/** The distinct poses that features suggest, the best first. The scans' present place, `asGiven`, is tried too. */
export async function searchPoses(job: Job, fit: CoarseFit, asGiven?: Similarity): Promise<Verdict[]> {
  const proposals = pooled((await proposePoses(job, fit.source, fit.target)).slice(0, MOST_PROPOSALS));
  const starts = [...(asGiven ? [asGiven] : []), ...proposals.slice(0, MOST_TRIED).map(({ motion }) => motion)];
  const rough: Verdict[] = [];
  for (const start of starts) {
    await job.advance('Trying poses', rough.length / starts.length);
    rough.push(fit.judge(fit.settle(start, ROUGH, Math.ceil(fit.count / ROUGH_POINTS))));
  }
  const kept = distinct(fit, rough, 1).map(({ motion }) => fit.judge(fit.settle(motion, NEAR)));
  return distinct(fit, kept, 1);
}

function pooled(proposals: Proposal[]): Proposal[] {
  const leaders: Proposal[] = [];
  for (const proposal of proposals) {
    const { motion, anchor } = proposal;
    const place = moved(motion, anchor);
    const leader = leaders.find(({ motion: other }) => {
      const [a, b] = [motion.rotation, other.rotation];
      const trace = dot(a[0], b[0]) + dot(a[1], b[1]) + dot(a[2], b[2]);
      return trace > 1 + 2 * SAME_COSINE && length(subtract(moved(other, anchor), place)) < SAME_PLACE;
    });
    if (leader) leader.votes += proposal.votes / 2;
    else leaders.push({ ...proposal });
  }
  return leaders.sort((a, b) => b.votes - a.votes);
}

function distinct(fit: CoarseFit, verdicts: Verdict[], scale: number): Verdict[] {
  // A pose in which the scans hardly touch has few conflicts, and is no better for that.
  const merit = ({ agreeing, conflicting }: Verdict): number => agreeing ** 2 / (1 + agreeing + 6 * conflicting);
  const kept: Verdict[] = [];
  for (const verdict of verdicts.toSorted((a, b) => merit(b) - merit(a))) {
    const { motion } = verdict;
    if (kept.length === MOST_KEPT || !(Math.abs(Math.log(motion.scale / scale)) < Math.log(MOST_DRIFT))) continue;
    if (kept.every((other) => fit.distanceBetween(other.motion, motion) > SAME_POSE)) kept.push(verdict);
  }
  return kept;
}
