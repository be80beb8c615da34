import { asNumbers, isFloat } from '../core/scalars.ts';
import type { Attribute, Column } from '../geometry/attribute.ts';
import { isCategorical } from './categories.ts';
import { usualEnds } from './colors.ts';

export const MAX_BINS = 48;
export const MAX_LABEL_BINS = 4096;

/** Whether its histogram counts each label apart, from the least up. */
export function hasBinPerLabel(attribute: Attribute): boolean {
  return isCategorical(attribute) && attribute.range[1] - attribute.range[0] < MAX_LABEL_BINS;
}

/** Equal bins between the ends of an attribute's scale. A bin of integers spans a whole number of them, or the bars would alternate. */
function binsOf(attribute: Attribute): { count: number; width: number } {
  const { type } = attribute;
  const [least, greatest] = usualEnds(attribute);
  if (hasBinPerLabel(attribute)) return { count: greatest - least + 1, width: 1 };
  if (isFloat(type))
    return greatest > least ? { count: MAX_BINS, width: (greatest - least) / MAX_BINS } : { count: 1, width: 1 };
  const width = Math.ceil((greatest - least + 1) / MAX_BINS);
  return { count: Math.ceil((greatest - least + 1) / width), width };
}

export function emptyHistogram(attribute: Attribute): number[] {
  return new Array<number>(binsOf(attribute).count).fill(0);
}

/** Counts the finite values of a run of `attribute`, by their first component as the colour scale does. */
export function tally(histogram: number[], attribute: Attribute, { type, bytes, components }: Column): number[] {
  const values = asNumbers(type, bytes);
  const { count, width } = binsOf(attribute);
  const [least] = usualEnds(attribute);
  for (let at = 0; at < values.length; at += components)
    if (Number.isFinite(values[at]))
      histogram[Math.min(count - 1, Math.max(0, Math.floor((values[at] - least) / width)))]++;
  return histogram;
}
