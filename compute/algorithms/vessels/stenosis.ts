import { median } from '../../core/quantile.ts';

/** In diameters, each way: a bulge that is shorter than this, such as the mouth of a branch, is not the healthy width. */
const BULGE_REACH = 1.5;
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

/** The stations from `from` up to `to` along the line. */
function between(distances: readonly number[], from: number, to: number): [number, number] {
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

/** Each value averaged with those within `reach` along the line, the nearer weighing more. */
export function smoothedAlong(distances: readonly number[], values: readonly number[], reach: number): number[] {
  return distances.map((distance, index) => {
    const [first, end] = between(distances, distance - reach, distance + reach);
    let [sum, total] = [0, 0];
    for (let at = first; at < end; at++) {
      const weight = 1 - Math.abs(distances[at] - distance) / reach;
      [sum, total] = [sum + weight * values[at], total + weight];
    }
    return total > 0 ? sum / total : values[index];
  });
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
  const usual = median(diameters);
  const plain = distances.map((distance, at) => {
    const reach = BULGE_REACH * Math.max(usual, diameters[at]);
    return Math.min(
      diameters[at],
      median(diameters.slice(...between(distances, distance - reach, distance + reach))) || Infinity,
    );
  });
  const [before, after] = [[...plain], [...plain]];
  for (let at = 1; at < plain.length; at++) before[at] = Math.max(before[at - 1], plain[at]);
  for (let at = plain.length - 2; at >= 0; at--) after[at] = Math.max(after[at + 1], plain[at]);
  const depths = diameters.map((diameter, at) => 1 - diameter / Math.min(before[at], after[at]) || 0);
  const index = depths.reduce((worst, depth, at) => (depth > depths[worst] ? at : worst), 0);
  const level = Math.min(before[index], after[index]);

  const shoulderAt = (step: number): { distance: number; diameter: number } => {
    let at = index;
    while (diameters[at] < RECOVERED * level && diameters[at + step] !== undefined) at += step;
    const ends = [distances[at], distances[at] + step * SHOULDER * level].sort((a, b) => a - b);
    const [first, end] = between(distances, ends[0], ends[1]);
    const [from, to] = [Math.min(first, at), Math.max(end, at + 1)];
    return { distance: median(distances.slice(from, to)), diameter: median(diameters.slice(from, to)) };
  };
  const [one, other] = [shoulderAt(-1), shoulderAt(1)];
  const isPlain = depths[index] >= LEAST_DEPTH && !forks.some((fork) => fork > one.distance && fork < other.distance);
  const fraction = (distances[index] - one.distance) / (other.distance - one.distance) || 0;
  const healthy = isPlain
    ? one.diameter + fraction * (other.diameter - one.diameter)
    : Math.min(level, one.diameter, other.diameter);
  const healthyDiameter = Math.max(healthy, diameters[index]);
  return { index, healthyDiameter, percent: 100 * (1 - diameters[index] / healthyDiameter) || 0 };
}
