import { type Bounds, diagonalOf } from '../bounds.ts';
import { length, vec3 } from '../vector.ts';
import type { BucketSorter } from './bucket-sorter.ts';
import { BLOCK_POINTS, CHUNK_POINTS } from './cloud.ts';

/**
 * A run whose bounds are this many times as wide as the middle half of its points holds strays, such
 * as a point at zero in a UTM survey. They are cut off, or the rest would lose their float32 precision.
 */
const STRAY_RATIO = 256;
const SPREAD_SAMPLES = 64;

/** The ends of the chunks that the places from `first` up to `end` make as they lie. */
export function evenChunks(first: number, end: number): number[] {
  return Array.from({ length: Math.ceil((end - first) / CHUNK_POINTS) }, (_, chunk) =>
    Math.min(end, first + (chunk + 1) * CHUNK_POINTS),
  );
}

/** Puts a sorter's `count` records in Morton order, and returns the place at which each compact chunk ends. */
export function cutChunks(sorter: BucketSorter, count: number): number[] {
  const ends: number[] = [];
  const all = sorter.boundsOf(0, count);

  const sortAndCut = (first: number, end: number, bounds: Bounds): void => {
    sorter.sort(first, end, bounds);
    if (sorter.codeAt(first) !== sorter.codeAt(end - 1)) cut(first, end);
    else ends.push(...evenChunks(first, end));
  };

  const cut = (first: number, end: number): void => {
    const differing = sorter.codeAt(first) ^ sorter.codeAt(end - 1);
    // With few cells left, the codes no longer say which points are neighbours.
    if (differing < 64 && end - first > BLOCK_POINTS) sortAndCut(first, end, sorter.boundsOf(first, end));
    else if (differing === 0 || (end - first <= CHUNK_POINTS && !hasStrays(sorter, first, end, all))) ends.push(end);
    else {
      const bit = 1 << (31 - Math.clz32(differing));
      let [low, high] = [first, end - 1];
      while (low < high) {
        const middle = (low + high) >>> 1;
        if (sorter.codeAt(middle) & bit) high = middle;
        else low = middle + 1;
      }
      cut(first, low);
      cut(low, end);
    }
  };

  sortAndCut(0, count, all);
  return ends;
}

function hasStrays(sorter: BucketSorter, first: number, end: number, outer: Bounds): boolean {
  const count = end - first;
  if (count < SPREAD_SAMPLES) return false;
  const points = sorter.pointsAt(
    Array.from({ length: SPREAD_SAMPLES }, (_, i) => first + Math.floor(((i + 0.5) * count) / SPREAD_SAMPLES)),
  );
  const spread = vec3((axis) => {
    const sample = points.filter((_, at) => at % 3 === axis).sort();
    return sample[(3 * SPREAD_SAMPLES) / 4] - sample[SPREAD_SAMPLES / 4];
  });
  const limit = STRAY_RATIO * length(spread);
  return diagonalOf(outer) > limit && diagonalOf(sorter.boundsOf(first, end)) > limit;
}
