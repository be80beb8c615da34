import { type Collapser, STALE_KEY } from './collapser.ts';

/** The share of the vertices that may propose in one pass, and its rounds. A claim has room for seven. */
const PASS = { share: 0.5, rounds: 6 };
/** Far from the result, the order of collapses matters little, and fewer passes are quicker. */
const EARLY_PASS = { share: 0.8, rounds: 7 };
/** A result may fall this far below its target, which saves the many small passes that an exact count takes. */
const SLACK = 0.003;
/** An early stage need not land on its count. */
const EARLY_LOWEST = 0.6;
/** This near the target, a vertex proposes only once, in case it takes neighbours that are over the threshold. */
const SINGLE_ROUND_EXCESS = 200;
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
  isEarly: boolean,
  afterPass?: () => Promise<void>,
): Promise<void> {
  const { share, rounds } = isEarly ? EARLY_PASS : PASS;
  const lowest = target - Math.max(1, Math.floor(SLACK * target));
  for (let idle = 0; progress.triangles > target && idle < MAX_IDLE_PASSES; ) {
    const keys = await collapser.survey();
    const excess = progress.triangles - (isEarly ? EARLY_LOWEST * target : lowest);
    // A collapse removes one of the vertices under the threshold and two triangles, so this cannot overshoot.
    const { threshold, count } = thresholdFor(keys, Math.max(1, Math.floor(Math.min(share * keys.length, excess / 2))));
    if (count === 0) return;
    const removed = await collapser.collapse(threshold, excess < SINGLE_ROUND_EXCESS ? 1 : rounds);
    idle = removed > 0 ? 0 : idle + 1;
    progress.triangles -= removed;
    progress.passes++;
    await afterPass?.();
  }
}

/** The key that about `wanted` vertices are at or under, and their number. It does not depend on the keys' order. */
function thresholdFor(keys: Uint32Array, wanted: number): { threshold: number; count: number } {
  let threshold = 0;
  let count = 0;
  for (const [shift, bits] of [
    [20, 12],
    [10, 10],
    [0, 10],
  ]) {
    const bins = new Uint32Array(2 ** bits);
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i];
      if (key < STALE_KEY && (shift === 20 || key >>> (shift + bits) === threshold >>> (shift + bits)))
        bins[(key >>> shift) & (bins.length - 1)]++;
    }
    let bin = 0;
    for (; bin < bins.length && count + bins[bin] < wanted; bin++) count += bins[bin];
    if (bin === bins.length) return { threshold: (bins.findLastIndex(Boolean) + 1) * 2 ** shift - 1, count };
    threshold += bin * 2 ** shift;
    if (shift === 0 || bins[bin] < 0.01 * wanted)
      return { threshold: threshold + 2 ** shift - 1, count: count + bins[bin] };
  }
  return { threshold, count };
}
