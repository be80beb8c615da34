import { type Collapser, type CostSurvey, KEY_BIN_BITS } from './collapser.ts';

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

export interface PassProgress {
  triangles: number;
  passes: number;
}

/**
 * Collapses until at most `target` triangles are left, or no edge can go. Every patch of a pass gets one
 * threshold, a quantile of all the costs, so the result follows the order of a single greedy queue.
 */
export async function collapseTo(
  collapser: Collapser,
  progress: PassProgress,
  target: number,
  pace: keyof typeof PASSES,
  afterPass?: () => Promise<void>,
): Promise<void> {
  const { fraction, rounds } = PASSES[pace];
  const lowest = target - Math.max(1, Math.floor(SLACK * target));
  for (let idle = 0; progress.triangles > target && idle < MAX_IDLE_PASSES; ) {
    const survey = await collapser.survey();
    const excess = progress.triangles - (pace === 'early' ? EARLY_LOWEST * target : lowest);
    // A collapse removes one of the vertices under the threshold and two triangles, so this cannot overshoot.
    const wanted = Math.max(1, Math.floor(Math.min(fraction * survey.live, excess / 2)));
    const { threshold, count } = thresholdFor(survey, wanted);
    const cheap = pace === 'early' ? Infinity : thresholdFor(survey, Math.ceil(CHEAPEST * wanted)).threshold;
    if (count === 0) return;
    const removed = await collapser.collapse(
      Math.min(threshold, cheap + MAX_COST_SPAN),
      excess < SINGLE_ROUND_EXCESS ? 1 : rounds,
    );
    idle = removed > 0 ? 0 : idle + 1;
    progress.triangles -= removed;
    progress.passes++;
    await afterPass?.();
  }
}

/** The key that about `wanted` vertices are at or under, and their number. It does not depend on the keys' order. */
function thresholdFor({ keys, bins }: CostSurvey, wanted: number): { threshold: number; count: number } {
  const binKeys = 2 ** (32 - KEY_BIN_BITS);
  // Costs are positive, so theirs are the lower half of the bins.
  const costs = bins.subarray(0, bins.length / 2);
  let count = 0;
  let bin = 0;
  for (; bin < costs.length && count + costs[bin] < wanted; bin++) count += costs[bin];
  if (bin === costs.length) return { threshold: (costs.findLastIndex(Boolean) + 1) * binKeys - 1, count };
  if (costs[bin] < 0.01 * wanted) return { threshold: (bin + 1) * binKeys - 1, count: count + costs[bin] };
  const inBin = keysInBin(keys, bin, costs[bin]).sort();
  const threshold = inBin[wanted - count - 1];
  return { threshold, count: count + inBin.lastIndexOf(threshold) + 1 };
}

function keysInBin(keys: Uint32Array, bin: number, count: number): Uint32Array {
  const found = new Uint32Array(count);
  for (let i = 0, at = 0; at < count; i++) if (keys[i] >>> (32 - KEY_BIN_BITS) === bin) found[at++] = keys[i];
  return found;
}
