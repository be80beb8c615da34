import type { Advance } from '../spatial/nearest-triangles.ts';
import { type CollapseRules, RESTRAINTS } from './collapser.ts';
import { polish } from './polish.ts';
import type { CollapseRun } from './reduce.ts';
import { type Reduced, reduceAndFit } from './uncrossed.ts';
import type { WorkMesh } from './work-mesh.ts';

/** A mesh is sound if its largest error is at most this fraction of the original's size. */
const SOUND_ERROR = 0.015;
/** And if keeping its walls apart has changed its volume by at most this fraction. */
const SOUND_VOLUME = 0.08;
/**
 * One that has the count asked for may be rougher: it may lose small features, which leaves its mean error under this
 * fraction, or be as rough as that count makes any shape, which is this fraction over the count's square root.
 */
const COARSE = { mean: 0.005, largest: 0.7 };
/** A coarse result of up to this many triangles is worth a second attempt, under looser rules. */
const MAX_RETRIED = 1000;
/** Polishing does not bring an error of this many times the sound one under it. */
const HOPELESS = 3;
/** About the fewest triangles that keep a handle open. */
const HANDLE_TRIANGLES = 14;
/** Further attempts start from a mesh of this many times the first's count, if the original is far larger still. */
const BASE = { factor: 8, leastSaved: 50_000 };
/** The search for the last sound mesh ends within this factor of a count that is too low. */
const NEAR_ENOUGH = 1.2;

export interface Outcome {
  mesh: WorkMesh;
  wasGuarded: boolean;
  /** Whether a smaller mesh was made, and given up. */
  wasWrecked: boolean;
}

const countOf = ({ indices }: WorkMesh): number => indices.length / 3;

/** The genus comes from Euler's formula for one closed surface. Parts and borders only lower it. */
function isMostlyHandles(mesh: WorkMesh): boolean {
  const genus = 1 - (mesh.positions.length / 3 - countOf(mesh) / 2) / 2;
  return HANDLE_TRIANGLES * genus > countOf(mesh) / 2;
}

/**
 * Reduces `start` to `target` triangles. Where parts, handles, seams or thin walls keep many triangles, the rest of
 * the shape pays for them; if that wrecks it, this bisects for the least count that leaves it sound.
 */
export async function reduceSoundly(run: CollapseRun, start: WorkMesh, target: number): Promise<Outcome> {
  const { job, clock } = run.context;
  const { size } = run.prepared;
  let attempts = 0;
  const attempt = async (
    from: WorkMesh,
    triangles: number,
    rules: CollapseRules = run.rules,
    mayGuard = true,
  ): Promise<Reduced> => {
    const note = ++attempts > 1 ? `, attempt ${attempts}` : '';
    const stage =
      (name: string): Advance =>
      (fraction) =>
        job.advance(name + note, fraction);
    const reduced = await reduceAndFit(run, from, rules, triangles, stage, mayGuard);
    const isHopeless =
      countOf(reduced.mesh) > 1.01 * triangles && !size.admits(reduced.largest, HOPELESS * SOUND_ERROR);
    if (isHopeless || reduced.largest === Infinity) return reduced;
    return clock.time('polish', () => polish(run.space, reduced, run.prepared, triangles, stage('Polishing')));
  };
  const keepsWalls = ({ volumeError = 0 }: Reduced): boolean => volumeError <= SOUND_VOLUME;
  const isSound = (reduced: Reduced): boolean => size.admits(reduced.largest, SOUND_ERROR) && keepsWalls(reduced);
  const isMerelyCoarse = (reduced: Reduced): boolean =>
    countOf(reduced.mesh) <= 1.01 * target &&
    keepsWalls(reduced) &&
    (size.admits(reduced.mean, COARSE.mean) ||
      (size.admits(reduced.largest, COARSE.largest / Math.sqrt(target)) && !isMostlyHandles(reduced.mesh)));

  const first = await attempt(start, target);
  if (isSound(first) || (target > MAX_RETRIED && isMerelyCoarse(first))) return { ...first, wasWrecked: false };

  const baseCount = BASE.factor * countOf(first.mesh);
  const base = countOf(start) > 2 * baseCount + BASE.leastSaved ? await attempt(start, baseCount) : undefined;
  let sound = base && isSound(base) ? base.mesh : start;
  // At a few triangles to a limb, the rule on facing may be what holds them.
  const loose =
    countOf(first.mesh) > MAX_RETRIED ? first : await attempt(sound, target, { ...run.rules, ...RESTRAINTS.loose });
  const [best] = [first, loose].filter(isMerelyCoarse).sort((a, b) => a.largest - b.largest);
  if (best) return { ...best, wasWrecked: false };

  for (let tooFew = countOf(first.mesh); countOf(sound) > NEAR_ENOUGH * tooFew + 1; ) {
    const triangles = Math.min(2 * tooFew, Math.ceil(Math.sqrt(tooFew * countOf(sound))));
    // Once there is a sound mesh, a few triangles fewer are not worth guarded collapses, unless walls are what stop it.
    const reduced = await attempt(sound, triangles, run.rules, sound === start || first.wasGuarded);
    if (isSound(reduced)) sound = reduced.mesh;
    if (!isSound(reduced) || countOf(sound) > triangles) tooFew = Math.max(triangles, countOf(reduced.mesh));
  }
  return { mesh: sound, wasGuarded: first.wasGuarded, wasWrecked: true };
}
