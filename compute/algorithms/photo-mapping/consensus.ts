import { median, quantile } from '../../core/quantile.ts';
import { type Balance, differencesAfter } from './balance.ts';
import type { ViewPairs } from './overlaps.ts';
import type { Floats } from './view-records.ts';

/** Two views agree if they differ by no more than this many times what views usually do. */
const USUAL_DIFFERENCES = 4;
/** Colours this close, out of 255, always agree; and so do measurements within this fraction of their range. */
const [COLOR_TOLERANCE, RANGE_FRACTION] = [12, 0.02];
const MAX_CANDIDATES = 8;
/** A view has a whole vote unless its weight is under this fraction of the best view's. */
const VOTING_WEIGHT = 0.02;
/** The best view has nearly a second vote, which settles ties but does not outvote two others. */
const CASTING_VOTE = 0.9;

export function colorTolerances(balance: Balance, pairs: ViewPairs): number[] {
  return differencesAfter(balance, pairs).map((all) => Math.max(COLOR_TOLERANCE, USUAL_DIFFERENCES * median(all)));
}

export function fieldTolerances({ values }: ViewPairs): number[] {
  return values.map((band) => {
    const differences = new Float64Array(band.length / 2).map((_, at) => Math.abs(band[2 * at] - band[2 * at + 1]));
    const [low, high] = [quantile(band, 0.01), quantile(band, 0.99)];
    return Math.max(USUAL_DIFFERENCES * median(differences), RANGE_FRACTION * (high - low || Math.abs(high) || 1));
  });
}

/** Takes the weight from a point's views that disagree with most of the others, as one of a passing car does. */
export class Consensus {
  private readonly perTolerance: Float64Array;
  private readonly bands: number;

  /** A view has one of the `weights`, and as many `values` as there are tolerances. */
  constructor(
    private readonly weights: Float32Array,
    private readonly values: Floats,
    tolerances: number[],
  ) {
    this.perTolerance = Float64Array.from(tolerances, (tolerance) => 1 / tolerance);
    this.bands = tolerances.length;
  }

  /** Where no two views agree, all keep their weights. */
  apply(first: number, end: number): void {
    const { weights } = this;
    if (end - first < 3 || this.isUnanimous(first, end)) return;
    let heaviest = 0;
    for (let view = first; view < end; view++) if (weights[view] > heaviest) heaviest = weights[view];
    const perHeaviest = 1 / heaviest;
    let leader = first;
    let mostVotes = 0;
    let party = 0;
    const step = Math.ceil((end - first) / MAX_CANDIDATES);
    for (let candidate = first; candidate < end; candidate += step) {
      let votes = 0;
      let agreeing = 0;
      for (let view = first; view < end; view++) {
        const agreement = this.agreement(candidate, view);
        const weight = weights[view] * perHeaviest;
        votes += agreement * ((weight < VOTING_WEIGHT ? weight / VOTING_WEIGHT : 1) + CASTING_VOTE * weight);
        agreeing += agreement;
      }
      if (votes <= mostVotes) continue;
      leader = candidate;
      mostVotes = votes;
      party = agreeing;
    }
    if (party > 1.5) for (let view = first; view < end; view++) weights[view] *= this.agreement(leader, view);
  }

  private isUnanimous(first: number, end: number): boolean {
    const { values, bands, perTolerance } = this;
    for (let view = first + 1, at = bands * view; view < end; view++)
      for (let band = 0; band < bands; band++)
        if (Math.abs(values[at++] - values[bands * first + band]) * perTolerance[band] > 0.75) return false;
    return true;
  }

  /** One within the tolerance, and fading to nothing at twice that. */
  private agreement(one: number, other: number): number {
    const { values, bands, perTolerance } = this;
    let most = 1;
    for (let band = 0; band < bands; band++) {
      const gap = Math.abs(values[bands * one + band] - values[bands * other + band]) * perTolerance[band];
      if (gap > most) most = gap;
    }
    return most < 2 ? 2 - most : 0;
  }
}
