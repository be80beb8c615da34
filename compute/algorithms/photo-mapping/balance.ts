import { median } from '../../core/quantile.ts';
import { linearOfSrgb, srgbOfLinear } from '../../formats/images/srgb.ts';
import { DisjointSets, membersOf } from '../../geometry/topology/disjoint-sets.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import { type Comparisons, solveGains } from './gains.ts';
import type { ViewPairs } from './overlaps.ts';

/** A curve has an entry for each value from 0 to 255, and the last one again. */
export const CURVE_ENTRIES = 257;
/** Out of 255: beyond these a channel may be clipped, and says little of the exposure. */
export const [DARKEST, BRIGHTEST] = [8, 251];
/** In log light. Views that differ by more, or whose channels' ratios do, show different things. */
const [MOST_EXPOSURE, MOST_CAST] = [Math.log(32), Math.log(6)];
/** With fewer pairs than this, a photo is left as it is. */
const LEAST_PAIRS = 8;
/** Out of 255: a greater difference counts as this when two balances are compared. */
const MISMATCH = 20;

/** How stored values, from 0 to 1, stand for light. */
interface Encoding {
  toLight(value: number): number;
  fromLight(light: number): number;
}

/** A photo does not say which it follows. The second also covers linear files, since a gain on a power is a gain. */
const ENCODINGS: Encoding[] = [
  { toLight: linearOfSrgb, fromLight: srgbOfLinear },
  { toLight: (value) => value ** 2.2, fromLight: (light) => Math.min(1, light) ** (1 / 2.2) },
];

export interface Balance {
  /** For each photo and channel, what each value becomes. In shared memory. */
  curves: Float32Array;
  /** From the darkest photo to the brightest. */
  stops: number;
}

export function corrected(curves: Float32Array, photo: number, channel: number, value: number): number {
  const whole = value | 0;
  const at = CURVE_ENTRIES * (3 * photo + channel) + whole;
  return curves[at] + (value - whole) * (curves[at + 1] - curves[at]);
}

/** Curves that change nothing. */
export function noBalance(photoCount: number): Balance {
  const curves = sharedArray(Float32Array, 3 * CURVE_ENTRIES * photoCount);
  for (let at = 0; at < curves.length; at++) curves[at] = Math.min(255, at % CURVE_ENTRIES);
  return { curves, stops: 0 };
}

/** Evens out exposure and white balance with a gain for each photo and channel. The median photo keeps its own. */
export function balancePhotos(photoCount: number, pairs: ViewPairs): Balance {
  const usable = comparablePairs(photoCount, pairs);
  const groups = new DisjointSets(photoCount);
  for (const view of usable) groups.join(pairs.photos[view], pairs.photos[view + 1]);
  const [srgb, power] = ENCODINGS.map((encoding) => {
    const gains = pairs.values.map((values) =>
      solveGains(photoCount, compare(photoCount, pairs.photos, values, usable, encoding)),
    );
    for (const group of membersOf(groups.roots())) centre(gains, Array.from(group));
    return balanceOf(gains, encoding);
  });
  return mismatchOf(power, pairs) < 0.95 * mismatchOf(srgb, pairs) ? power : srgb;
}

/** Gives the log light of a value from 0 to 255. */
function logTable({ toLight }: Encoding): (value: number) => number {
  const table = Float32Array.from({ length: CURVE_ENTRIES }, (_, value) =>
    Math.log(toLight(Math.max(DARKEST, value) / 255)),
  );
  return (value) => corrected(table, 0, 0, value);
}

/** The first view of each. */
function comparablePairs(photoCount: number, { photos, values }: ViewPairs): number[] {
  const logOf = logTable(ENCODINGS[0]);
  const usable: number[] = [];
  const counts = new Uint32Array(photoCount);
  for (let view = 0; view < photos.length; view += 2) {
    const ratios = values.map((channel) => logOf(channel[view]) - logOf(channel[view + 1]));
    const [least, most] = [Math.min(...ratios), Math.max(...ratios)];
    if (most - least > MOST_CAST || Math.max(most, -least) > MOST_EXPOSURE) continue;
    usable.push(view);
    counts[photos[view]]++;
    counts[photos[view + 1]]++;
  }
  return usable.filter((view) => Math.min(counts[photos[view]], counts[photos[view + 1]]) >= LEAST_PAIRS);
}

function compare(
  photoCount: number,
  photos: Uint32Array,
  values: Float64Array,
  usable: number[],
  encoding: Encoding,
): Comparisons {
  const logOf = logTable(encoding);
  const found: Comparisons = { ends: [], links: [], differences: [] };
  const links = new Map<number, number>();
  for (const view of usable) {
    const [one, other] = [values[view], values[view + 1]];
    if (Math.min(one, other) < DARKEST || Math.max(one, other) > BRIGHTEST) continue;
    const key = photoCount * photos[view] + photos[view + 1];
    const link = links.get(key) ?? links.size;
    if (link === links.size) {
      links.set(key, link);
      found.ends.push(photos[view], photos[view + 1]);
    }
    found.links.push(link);
    found.differences.push(logOf(other) - logOf(one));
  }
  return found;
}

function exposureOf([red, green, blue]: Float64Array[], photo: number): number {
  return (red[photo] + green[photo] + blue[photo]) / 3;
}

/** Shifts the gains of photos that overlap, so that their median exposure and median cast are unchanged. */
function centre(gains: Float64Array[], group: number[]): void {
  const middleOf = (values: number[]): number => (median(values) - median(values.map((value) => -value))) / 2;
  const exposures = group.map((photo) => exposureOf(gains, photo));
  for (const channel of gains) {
    const shift = middleOf(exposures) + middleOf(group.map((photo, at) => channel[photo] - exposures[at]));
    for (const photo of group) channel[photo] -= shift;
  }
}

function balanceOf(gains: Float64Array[], { toLight, fromLight }: Encoding): Balance {
  const { curves } = noBalance(gains[0].length);
  const lights = Array.from(curves.subarray(0, CURVE_ENTRIES), (value) => toLight(value / 255));
  for (let curve = 0; curve < 3 * gains[0].length; curve++) {
    const gain = Math.exp(gains[curve % 3][Math.floor(curve / 3)]);
    for (const [entry, light] of lights.entries())
      curves[CURVE_ENTRIES * curve + entry] = 255 * fromLight(gain * light);
  }
  const exposures = gains[0].map((_, photo) => exposureOf(gains, photo)).sort();
  return { curves, stops: (exposures[exposures.length - 1] - exposures[0]) / Math.LN2 };
}

/** For each channel, how far apart the two views of each pair are once they are balanced. */
export function differencesAfter({ curves }: Balance, { photos, values }: ViewPairs): Float64Array[] {
  return values.map((stored, channel) => {
    const at = (view: number): number => corrected(curves, photos[view], channel, stored[view]);
    return new Float64Array(photos.length / 2).map((_, pair) => Math.abs(at(2 * pair) - at(2 * pair + 1)));
  });
}

function mismatchOf(balance: Balance, pairs: ViewPairs): number {
  let sum = 0;
  for (const differences of differencesAfter(balance, pairs))
    for (const difference of differences) sum += Math.min(MISMATCH, difference);
  return sum;
}
