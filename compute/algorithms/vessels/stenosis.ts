import { median } from '../../core/quantile.ts';
import { between } from './profile.ts';

/** In its own diameters, each way. A width that does not last so far is a bulge, or the mouth of a branch. */
const BULGE_REACH = 0.75;
/** The noise of a healthy stretch rises this far above its least width. */
const NOISE = 1.05;
/** In diameters: how much healthy vessel is averaged on each side of a narrowing. */
const SHOULDER = 2;
/** A narrowing ends where the vessel is this near its healthy width again. */
const RECOVERED = 0.97;
/** A shallower dip is no narrowing with shoulders of its own, and is measured against the narrower side. */
const LEAST_DEPTH = 0.12;

export interface Narrowing {
  /** The station that is narrowest against its healthy width. */
  index: number;
  healthyDiameter: number;
  /** By diameter. */
  percent: number;
}

/** A morphological opening, by a length that follows the width. */
function withoutBulges(distances: readonly number[], diameters: readonly number[]): number[] {
  const plain = diameters.map(() => 0);
  for (const [index, diameter] of diameters.entries()) {
    const [first, end] = between(
      distances,
      distances[index] - BULGE_REACH * diameter,
      distances[index] + BULGE_REACH * diameter,
    );
    const least = Math.min(diameter, ...diameters.slice(first, end));
    for (let at = first; at < end; at++) plain[at] = Math.max(plain[at], least);
  }
  return plain;
}

/**
 * The worst narrowing, against the healthy vessel on both sides. Only a dip counts: an end, a taper or the step down at a
 * fork is wider on one side alone. The healthy width is interpolated between the shoulders, as in quantitative
 * angiography; where one of `forks` lies between them, it is the narrower side's.
 */
export function worstNarrowing(
  distances: readonly number[],
  diameters: readonly number[],
  forks: readonly number[],
): Narrowing {
  const plain = withoutBulges(distances, diameters);
  const [before, after] = [[...plain], [...plain]];
  for (let at = 1; at < plain.length; at++) before[at] = Math.max(before[at - 1], plain[at]);
  for (let at = plain.length - 2; at >= 0; at--) after[at] = Math.max(after[at + 1], plain[at]);
  const depths = diameters.map((diameter, at) => 1 - diameter / Math.min(before[at], after[at]) || 0);
  const index = depths.reduce((worst, depth, at) => (depth > depths[worst] ? at : worst), 0);
  const level = Math.min(before[index], after[index]);

  const healthy = diameters.map((diameter, at) => Math.min(diameter, NOISE * plain[at]));
  const shoulderAt = (step: number): { distance: number; diameter: number } => {
    let at = index;
    while (diameters[at] < RECOVERED * level && diameters[at + step] !== undefined) at += step;
    const ends = [distances[at], distances[at] + step * SHOULDER * level].sort((a, b) => a - b);
    const [first, end] = between(distances, ends[0], ends[1]);
    const [from, to] = [Math.min(first, at), Math.max(end, at + 1)];
    return { distance: median(distances.slice(from, to)), diameter: median(healthy.slice(from, to)) };
  };
  const [one, other] = [shoulderAt(-1), shoulderAt(1)];
  const isPlain = depths[index] >= LEAST_DEPTH && !forks.some((fork) => fork > one.distance && fork < other.distance);
  const fraction = (distances[index] - one.distance) / (other.distance - one.distance) || 0;
  const expected = isPlain
    ? one.diameter + fraction * (other.diameter - one.diameter)
    : Math.min(level, one.diameter, other.diameter);
  const healthyDiameter = Math.max(expected, diameters[index]);
  return { index, healthyDiameter, percent: 100 * (1 - diameters[index] / healthyDiameter) || 0 };
}
