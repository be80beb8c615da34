// Window and level: which of a scan's values run from black to white.

import { isFloat } from '../../core/scalars.ts';
import type { StoreReader } from '../../core/store.ts';
import { type Attribute, columnValues, elementBytes, readColumn, scaledRange } from '../../geometry/attribute.ts';

export type GreyWindow = [level: number, width: number];

/** The usual windows for CT, in Hounsfield units. */
export const CT_WINDOWS = {
  'Soft tissue': [40, 400],
  Angiography: [300, 800],
  Bone: [400, 1800],
  Lung: [-600, 1500],
  Brain: [40, 80],
} satisfies Record<string, GreyWindow>;

export interface ValueSpread {
  /** The ends of the histogram. */
  range: [number, number];
  counts: number[];
  /** Takes in all but the darkest and the brightest few values. */
  window: GreyWindow;
}

const [RUNS, RUN_VALUES] = [256, 2048];
const BINS = 128;
const OUTLIER_FRACTION = 0.001;
/** Air is -1000. A scanner pads the corners of its pictures with values far below that. */
const DARKEST_CT = -1024;

/** Whether the values look like Hounsfield units: they reach from air or lung to water. MR has none below zero. */
export function isHounsfield(attribute: Attribute): boolean {
  const [least, greatest] = scaledRange(attribute);
  return least <= -500 && greatest > 0;
}

/** The spread of an attribute's values, from at most half a million of them in evenly spaced runs. */
export async function spreadOf(store: StoreReader, attribute: Attribute): Promise<ValueSpread> {
  const total = attribute.values.bytes / elementBytes(attribute);
  const starts = Array.from({ length: RUNS + 1 }, (_, run) => Math.floor((run * total) / RUNS));
  const runs = await Promise.all(
    starts
      .slice(0, -1)
      .map((first, run) => readColumn(store, attribute, first, Math.min(RUN_VALUES, starts[run + 1] - first))),
  );
  const [least, greatest] = scaledRange(attribute);
  const low = isHounsfield(attribute) ? Math.max(least, DARKEST_CT) : least;
  const values = Float64Array.from(runs.flatMap((run) => [...columnValues(run)]))
    .filter((value) => value >= low && value < Infinity)
    .sort();
  // A bin of whole numbers spans a whole number of them, or the bars would alternate.
  const step = isFloat(attribute.type) ? 0 : Math.abs(attribute.scaling?.scale[0] ?? 1);
  const width = step ? step * Math.ceil(((greatest - low) / step + 1) / BINS) : (greatest - low) / BINS || 1;
  const counts = new Array<number>(step ? Math.floor((greatest - low) / width) + 1 : BINS).fill(0);
  for (const value of values) counts[Math.min(counts.length - 1, Math.floor((value - low) / width))]++;
  const [dark, bright] = [OUTLIER_FRACTION, 1 - OUTLIER_FRACTION].map(
    (fraction) => values[Math.floor(fraction * values.length)],
  );
  const [from, to] = bright > dark ? [dark, bright] : [low, greatest];
  return { range: [low, low + width * counts.length], counts, window: [(from + to) / 2, to - from || 1] };
}

/** Red, green, blue and opacity for each value. A voxel with no value is clear. */
export function greyPixels(values: Float32Array, [level, width]: GreyWindow): Uint8ClampedArray<ArrayBuffer> {
  const pixels = new Uint8ClampedArray(4 * values.length);
  for (let at = 0; at < values.length; at++) {
    if (Number.isNaN(values[at])) continue;
    pixels[4 * at] = pixels[4 * at + 1] = pixels[4 * at + 2] = 255 * ((values[at] - level) / width + 0.5);
    pixels[4 * at + 3] = 255;
  }
  return pixels;
}
