import { type Bounds, boundsOfPoints, diagonalOf } from '../bounds.ts';
import { sortByMortonCode, splitOfCodes } from '../morton.ts';
import { sequence } from '../records.ts';
import { length, vec3 } from '../vector.ts';
import { boundsOfRun } from './bounds-of-run.ts';
import { BLOCK_POINTS, CHUNK_POINTS } from './cloud.ts';

/**
 * A run whose bounds are this many times as wide as the middle half of its points holds strays, such
 * as a point at zero in a UTM survey. They are cut off, or the rest would lose their float32 precision.
 */
const STRAY_RATIO = 256;
const SPREAD_SAMPLES = 64;

/** Cuts x, y, z triples into compact chunks, and returns each chunk's points in Morton order. */
export function cutChunks(points: Float64Array): Uint32Array[] {
  const chunks: Uint32Array[] = [];
  const all = boundsOfRun(points, 0, points.length / 3);

  const sortAndCut = (run: Uint32Array): void => {
    const bounds = 3 * run.length === points.length ? all : boundsOfPoints(points, run);
    const codes = sortByMortonCode(points, run, bounds);
    if (codes[0] !== codes[codes.length - 1]) {
      cut(run, codes);
      return;
    }
    for (let at = 0; at < run.length; at += CHUNK_POINTS) chunks.push(run.subarray(at, at + CHUNK_POINTS));
  };

  const cut = (run: Uint32Array, codes: Uint32Array): void => {
    const differing = codes[0] ^ codes[codes.length - 1];
    // With few cells left, the codes no longer say which points are neighbours.
    if (differing < 64 && run.length > BLOCK_POINTS) {
      sortAndCut(run);
    } else if (differing === 0 || (run.length <= CHUNK_POINTS && !hasStrays(points, run, all))) {
      chunks.push(run);
    } else {
      const middle = splitOfCodes(codes, 0, codes.length);
      cut(run.subarray(0, middle), codes.subarray(0, middle));
      cut(run.subarray(middle), codes.subarray(middle));
    }
  };

  if (points.length > 0) sortAndCut(sequence(points.length / 3));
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
