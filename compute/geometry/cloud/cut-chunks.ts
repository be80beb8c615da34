import { type Bounds, boundsOfPoints, diagonalOf } from '../bounds.ts';
import { sortByMortonCode } from '../morton.ts';
import { length, vec3 } from '../vector.ts';
import type { BucketSorter, SortedRun } from './bucket-sorter.ts';
import { BLOCK_POINTS, CHUNK_POINTS } from './cloud.ts';

/**
 * A run whose bounds are this many times as wide as the middle half of its points holds strays, such
 * as a point at zero in a UTM survey. They are cut off, or the rest would lose their float32 precision.
 */
const STRAY_RATIO = 256;
const SPREAD_SAMPLES = 64;

/** Cuts x, y, z triples, whose bounds are `all`, into compact chunks, and returns each chunk's points in Morton order. */
export function cutChunks(points: Float64Array, all: Bounds, sorter: BucketSorter): Uint32Array[] {
  const chunks: Uint32Array[] = [];

  const cutSorted = (sorted: SortedRun): void => {
    const { order, codeAt } = sorted;
    if (codeAt(0) !== codeAt(order.length - 1)) cut(sorted, 0, order.length);
    else for (let at = 0; at < order.length; at += CHUNK_POINTS) chunks.push(order.subarray(at, at + CHUNK_POINTS));
  };

  const cut = (sorted: SortedRun, first: number, end: number): void => {
    const { order, codeAt } = sorted;
    const run = order.subarray(first, end);
    const differing = codeAt(first) ^ codeAt(end - 1);
    // With few cells left, the codes no longer say which points are neighbours.
    if (differing < 64 && run.length > BLOCK_POINTS) {
      const codes = sortByMortonCode(points, run, boundsOfPoints(points, run));
      cutSorted({ order: run, codeAt: (place) => codes[place] });
    } else if (differing === 0 || (run.length <= CHUNK_POINTS && !hasStrays(points, run, all))) {
      chunks.push(run);
    } else {
      const bit = 1 << (31 - Math.clz32(differing));
      let [low, high] = [first, end - 1];
      while (low < high) {
        const middle = (low + high) >>> 1;
        if (codeAt(middle) & bit) high = middle;
        else low = middle + 1;
      }
      cut(sorted, first, low);
      cut(sorted, low, end);
    }
  };

  if (points.length > 0) cutSorted(sorter.sort(points, all));
  return chunks;
}

function hasStrays(points: Float64Array, run: Uint32Array, outer: Bounds): boolean {
  if (run.length < SPREAD_SAMPLES) return false;
  const spread = vec3((axis) => {
    const sample = Float64Array.from(
      { length: SPREAD_SAMPLES },
      (_, i) => points[3 * run[Math.floor(((i + 0.5) * run.length) / SPREAD_SAMPLES)] + axis],
    ).sort();
    return sample[(3 * SPREAD_SAMPLES) / 4] - sample[SPREAD_SAMPLES / 4];
  });
  const limit = STRAY_RATIO * length(spread);
  return diagonalOf(outer) > limit && diagonalOf(boundsOfPoints(points, run)) > limit;
}
