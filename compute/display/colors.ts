import { asNumbers } from '../core/scalars.ts';
import {
  type Attribute,
  COLOR,
  type Column,
  DISTANCE,
  type Diverging,
  fullBrightness,
  NORMAL,
  viewsName,
} from '../geometry/attribute.ts';
import type { LayerKind } from '../geometry/layer.ts';
import { categoryColors, isCategorical, NO_DATA_COLOR } from './categories.ts';

export type Rgb = [number, number, number];

export const PLAIN_COLORS: Record<LayerKind, Rgb> = {
  mesh: [206, 200, 190],
  cloud: [200, 200, 200],
  voxels: [240, 166, 84],
  cameras: [255, 120, 150],
  curves: [255, 96, 64],
  raster: [225, 220, 210],
};
/** For points that no camera sees. It is on none of the scales. */
export const UNSEEN_COLOR: Rgb = [255, 40, 60];
export const BACKGROUND: Rgb = [27, 30, 36];

/** Evenly spaced samples of the viridis colour map (van der Walt and Smith, CC0). */
export const SCALE_STOPS: Rgb[] = [
  [68, 1, 84],
  [71, 45, 123],
  [59, 82, 139],
  [44, 114, 142],
  [33, 145, 140],
  [40, 174, 128],
  [94, 201, 98],
  [173, 220, 48],
  [253, 231, 37],
];

/** From cold to hot, for errors. */
const HEAT_STOPS: Rgb[] = [
  [48, 84, 200],
  [60, 190, 220],
  [120, 210, 110],
  [250, 215, 60],
  [225, 40, 35],
];

const DIVERGING = {
  below: [
    [226, 230, 234],
    [110, 170, 222],
    [24, 64, 170],
  ],
  above: [
    [226, 230, 234],
    [246, 160, 96],
    [186, 20, 36],
  ],
} satisfies Record<string, Rgb[]>;
export const WITHIN_TOLERANCE: Rgb = [104, 190, 104];
/** Beyond a tolerance, a side's colours start this far along, so that a value just outside it already stands out. */
const BAND_EDGE = 0.3;

/** A stop for each entry of a table, so that zero and the edges of the tolerance are sharp wherever the ends lie. */
function divergingStops({ tolerance }: Diverging, [low, high]: [number, number]): Rgb[] {
  const [below, above] = [tableOf(DIVERGING.below), tableOf(DIVERGING.above)];
  const [band, start] = tolerance === undefined ? [0, 0] : [tolerance, BAND_EDGE];
  return Array.from({ length: 256 }, (_, stop) => {
    const value = low + ((high - low) * stop) / 255;
    if (tolerance !== undefined && Math.abs(value) <= tolerance) return WITHIN_TOLERANCE;
    const depth = (Math.abs(value) - band) / (Math.abs(value < 0 ? low : high) - band) || 0;
    const entry = 3 * Math.round(255 * (start + (1 - start) * Math.min(1, depth)));
    return [...(value < 0 ? below : above).subarray(entry, entry + 3)] as Rgb;
  });
}

/** The stored values at the two ends of an attribute's scale, unless the user sets others. */
export function usualEnds({ range, diverging }: Attribute): [number, number] {
  return diverging ? [range[0] < 0 ? -diverging.reach : 0, diverging.reach] : range;
}

export function cssColor(color: Rgb): string {
  return `rgb(${color.join(' ')})`;
}

export function cssGradient(stops: Rgb[]): string {
  return `linear-gradient(to right, ${stops.map(cssColor).join(', ')})`;
}

/** The colour scale that an attribute is shown through; undefined if its values are colours or categories. */
export function stopsFor(attribute: Attribute, ends = usualEnds(attribute)): Rgb[] | undefined {
  if (holdsColors(attribute) || isCategorical(attribute)) return undefined;
  if (attribute.diverging) return divergingStops(attribute.diverging, ends);
  return attribute.name === DISTANCE ? HEAT_STOPS : SCALE_STOPS;
}

/** Whether it counts cameras, so that zero means "never photographed". */
export function countsViews({ name, components }: Attribute): boolean {
  return (name === 'views' || name.endsWith(viewsName(''))) && components === 1;
}

/** Whether `shown` is a colour from photos, in which pure black means that a point has none. */
export function hasUncolored(shown: Attribute, attributes: readonly Attribute[]): boolean {
  return shown.name === COLOR && attributes.some(({ name, range }) => name === viewsName(COLOR) && range[0] === 0);
}

/** `columnColors` for one of a cloud's or mesh's `attributes`, with the points that have no colour marked. */
export function shownColors(shown: Attribute, attributes: readonly Attribute[], column: Column): Uint8Array {
  const colors = columnColors(shown, column);
  if (!hasUncolored(shown, attributes)) return colors;
  const values = asNumbers(column.type, column.bytes);
  for (let at = 0, from = 0; at < colors.length; at += 3, from += column.components)
    if (values[from] + values[from + 1] + values[from + 2] === 0) colors.set(UNSEEN_COLOR, at);
  return colors;
}

function holdsColors({ name, components }: Attribute): boolean {
  return components >= 3 && (name === COLOR || name === NORMAL);
}

/** 256 colours along a scale. */
export function tableOf(stops: Rgb[]): Uint8Array {
  return new Uint8Array(3 * 256).map((_, at) => {
    const position = (Math.floor(at / 3) / 255) * (stops.length - 1);
    const stop = Math.min(Math.floor(position), stops.length - 2);
    const [from, to] = [stops[stop][at % 3], stops[stop + 1][at % 3]];
    return Math.round(from + (to - from) * (position - stop));
  });
}

/** Red, green and blue for every `step`th value, from the first. */
export function scaleColors(
  values: ArrayLike<number>,
  step: number,
  [least, greatest]: [number, number],
  stops = SCALE_STOPS,
): Uint8Array {
  const table = tableOf(stops);
  const colors = new Uint8Array(3 * Math.ceil(values.length / step));
  const gain = greatest > least ? 255 / (greatest - least) : 0;
  for (let at = 0, from = 0; at < colors.length; at += 3, from += step) {
    const entry = 3 * (Math.min(255, Math.max(0, (values[from] - least) * gain + 0.5)) | 0);
    colors[at] = table[entry];
    colors[at + 1] = table[entry + 1];
    colors[at + 2] = table[entry + 2];
    if (!Number.isFinite(values[from])) colors.set(NO_DATA_COLOR, at);
  }
  return colors;
}

/** Red, green and blue for each element of a run of `attribute`. */
export function columnColors(attribute: Attribute, { type, bytes, components }: Column): Uint8Array {
  const values = asNumbers(type, bytes);
  if (isCategorical(attribute)) return categoryColors(attribute, values);
  const stops = stopsFor(attribute);
  if (stops) {
    const isReversed = (attribute.scaling?.scale[0] ?? 1) < 0;
    const scaled = scaleColors(values, components, usualEnds(attribute), isReversed ? [...stops].reverse() : stops);
    if (countsViews(attribute))
      for (let at = 0; at < values.length; at++) if (values[at] === 0) scaled.set(UNSEEN_COLOR, 3 * at);
    return scaled;
  }
  const [gain, lift] = attribute.name === COLOR ? [255 / fullBrightness(attribute), 0] : [127.5, 127.5];
  const colors = new Uint8ClampedArray((3 * values.length) / components);
  for (let at = 0, from = 0; at < colors.length; at += 3, from += components) {
    for (let c = 0; c < 3; c++) colors[at + c] = values[from + c] * gain + lift;
    if (Number.isNaN(values[from])) colors.set(NO_DATA_COLOR, at);
  }
  return new Uint8Array(colors.buffer);
}
