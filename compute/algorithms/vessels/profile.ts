// Values along a line, at distances that rise.
import { cross, dot, type Vec3 } from '../../geometry/vector.ts';

/** Of the least value near it: how far sharpening may lower one. */
const LEAST_FRACTION = 0.75;

/** The stations from `from` up to `to` along the line. */
export function between(distances: readonly number[], from: number, to: number): [number, number] {
  const firstFrom = (least: number): number => {
    let [low, high] = [0, distances.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (distances[middle] < least) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return [firstFrom(from), firstFrom(to)];
}

/**
 * Smooths by a parabola through the values within `reach` of each (Savitzky and Golay), which leaves a narrowing its
 * depth, and takes out what a blur of the given variance added, which is half the variance times the curvature.
 */
export function smoothedAlong(
  distances: readonly number[],
  values: readonly number[],
  reach: number,
  blurVariance: number,
): number[] {
  return distances.map((distance, index) => {
    const [first, end] = between(distances, distance - reach, distance + reach);
    if (end - first < 4) return values[index];
    const [moments, sums] = [
      [0, 0, 0, 0, 0],
      [0, 0, 0],
    ];
    for (let at = first; at < end; at++) {
      const t = (distances[at] - distance) / reach;
      for (let power = 0; power < 5; power++) moments[power] += (1 - t * t) * t ** power;
      for (let power = 0; power < 3; power++) sums[power] += (1 - t * t) * t ** power * values[at];
    }
    const [a, b, c, wanted] = [moments.slice(0, 3), moments.slice(1, 4), moments.slice(2), sums] as Vec3[];
    const determinant = dot(a, cross(b, c));
    const [value, bend] = [dot(wanted, cross(b, c)) / determinant, dot(a, cross(b, wanted)) / determinant];
    // At an end the parabola has values on one side only, and its curvature is noise.
    const isWhole = first > 0 && end < values.length;
    // A sudden step would make it overshoot.
    const near = values.slice(first, end);
    const sharpened = value - (isWhole ? (blurVariance * bend) / reach ** 2 : 0);
    return Math.max(LEAST_FRACTION * Math.min(...near), Math.min(Math.max(...near), sharpened)) || values[index];
  });
}
