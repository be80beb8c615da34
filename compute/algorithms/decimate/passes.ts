import { type Collapser, MAX_COST_KEY, MAX_LIVE_KEY } from './collapser.ts';
import { at, type DecimateSpace } from './space.ts';

/** The fraction of the vertices that may propose in one pass, and its rounds. A claim has room for seven. */
const PASSES = {
  usual: { fraction: 0.5, rounds: 6 },
  /** Far from the result, the order of collapses matters little, and fewer passes are quicker. */
  early: { fraction: 0.8, rounds: 7 },
  /** Two skins that are in each other's way must take turns. */
  guarded: { fraction: 0.15, rounds: 3 },
};
/** A result may fall this far below its target, which saves the many small passes that an exact count takes. */
const SLACK = 0.003;
/** An early stage need not land on its count. */
const EARLY_LOWEST = 0.6;
/** This near the target, a vertex proposes only once, in case it takes neighbours that are over the threshold. */
const SINGLE_ROUND_EXCESS = 200;
/**
 * Cheap collapses may wait on each other, and a quantile would then take dear ones in their place. So a pass goes only
 * so far above the cheapest of its candidates: a key rises by 2 ** 23 as its cost doubles.
 */
const [CHEAPEST, MAX_COST_SPAN] = [1 / 16, 8 * 2 ** 23];
const MAX_IDLE_PASSES = 60;

/**
 * Collapses until at most `target` triangles are left, or no edge can go. Every patch of a pass gets one
 * threshold, a quantile of all the costs, so the result follows the order of a single greedy queue.
 * `afterPass` is told how many triangles there were before each.
 */
export async function collapseTo(
  { simd }: DecimateSpace,
  collapser: Collapser,
  target: number,
  pace: keyof typeof PASSES,
  afterPass: (triangles: number) => Promise<void>,
): Promise<void> {
  const { fraction, rounds } = PASSES[pace];
  const lowest = pace === 'early' ? EARLY_LOWEST * target : target - Math.max(1, Math.floor(SLACK * target));
  for (let idle = 0, before = Infinity; ; ) {
    const { triangles, keys } = await collapser.survey(target);
    idle = triangles < before ? 0 : idle + 1;
    before = triangles;
    const countUpTo = (key: number): number => simd.countKeysUpTo(at(keys), keys.length, key);
    const costed = triangles > target && idle < MAX_IDLE_PASSES ? countUpTo(MAX_COST_KEY) : 0;
    if (costed === 0) return;
    const keyOfRank = (rank: number): number => simd.keyOfRank(at(keys), keys.length, Math.min(costed, rank));
    const excess = triangles - lowest;
    // A collapse removes one of the vertices under the threshold and two triangles, so this cannot overshoot.
    const wanted = Math.max(1, Math.floor(Math.min(fraction * countUpTo(MAX_LIVE_KEY), excess / 2)));
    const cheap = pace === 'early' ? Infinity : keyOfRank(Math.ceil(CHEAPEST * wanted));
    await collapser.collapse(
      Math.min(keyOfRank(wanted), cheap + MAX_COST_SPAN),
      excess < SINGLE_ROUND_EXCESS ? 1 : rounds,
    );
    await afterPass(triangles);
  }
}
