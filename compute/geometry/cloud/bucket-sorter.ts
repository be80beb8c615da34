import type { Bounds } from '../bounds.ts';
import { mortonCodes, RADIX_BITS } from '../morton.ts';
import { fillSequence } from '../records.ts';
import { Reusable } from './reusable.ts';

const DIGITS = 2 ** RADIX_BITS;
const INDEX_BITS = 32 - RADIX_BITS;
export const MAX_SORTED_POINTS = 2 ** INDEX_BITS;

/** Points along a Morton curve. */
export interface SortedRun {
  order: Uint32Array;
  codeAt(place: number): number;
}

/**
 * The order of `sortByMortonCode` in half its time, for at most `MAX_SORTED_POINTS`: a code's second digit shares a
 * word with its point's index, so each pass scatters one array, and none is fresh.
 */
export class BucketSorter {
  private readonly codes = new Reusable(Uint32Array);
  private readonly words = new Reusable(Uint32Array);
  private readonly order = new Reusable(Uint32Array);

  /** It spoils the run that it gave before. */
  sort(points: Float64Array, bounds: Bounds): SortedRun {
    const count = points.length / 3;
    const order = fillSequence(this.order.take(count));
    const codes = mortonCodes(points, order, bounds, this.codes.take(count));
    const [words, lows, highs] = [this.words.take(count), new Int32Array(DIGITS + 1), new Int32Array(DIGITS + 1)];
    countDigits(codes, lows, highs);
    for (let digit = 1; digit < DIGITS; digit++) {
      lows[digit] += lows[digit - 1];
      highs[digit] += highs[digit - 1];
    }
    sortByLow(codes, lows, words);
    sortByHigh(words, highs, order);
    return { order, codeAt: (place) => codes[order[place]] };
  }
}

function countDigits(codes: Uint32Array, lows: Int32Array, highs: Int32Array): void {
  for (let i = 0; i < codes.length; i++) {
    lows[(codes[i] & (DIGITS - 1)) + 1]++;
    highs[(codes[i] >> RADIX_BITS) + 1]++;
  }
}

function sortByLow(codes: Uint32Array, next: Int32Array, words: Uint32Array): void {
  for (let i = 0; i < codes.length; i++)
    words[next[codes[i] & (DIGITS - 1)]++] = ((codes[i] >> RADIX_BITS) << INDEX_BITS) | i;
}

function sortByHigh(words: Uint32Array, next: Int32Array, order: Uint32Array): void {
  for (let i = 0; i < words.length; i++) order[next[words[i] >>> INDEX_BITS]++] = words[i] & (MAX_SORTED_POINTS - 1);
}
