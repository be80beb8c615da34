import { coordinate, rounded } from '../core/wording.ts';
import type { Attribute } from '../geometry/attribute.ts';
import { axisOf, HEIGHT, valueRange } from '../geometry/cloud/point-fields.ts';
import { attributesOf, type Layer, type ParameterValues } from '../geometry/layer.ts';
import { mainBoundsOf } from './cloud-sample.ts';
import { type Rgb, SCALE_STOPS, stopsFor, usualEnds } from './colors.ts';

export type Colouring = Pick<Layer, 'data' | 'colorBy' | 'up'>;

export interface ColorScale {
  name: string;
  stopsBetween(ends: [number, number]): Rgb[];
  /** Of the data, with any scaling applied. A cloud's heights leave out its strays. */
  range: [number, number];
  /** Where they are not those of `range`. */
  usualEnds?: [number, number];
}

export function colouringAttribute({ data, colorBy }: Colouring): Attribute | undefined {
  return attributesOf(data).find(({ name }) => name === colorBy);
}

/** The scale that a layer is drawn through; undefined if it is plain, or shows colours or categories. */
export function colorScaleOf(colouring: Colouring): ColorScale | undefined {
  const { data, up } = colouring;
  const attribute = colouringAttribute(colouring);
  if (attribute) {
    const stops = stopsFor(attribute);
    return (
      stops && {
        name: attribute.name,
        stopsBetween: (ends) => stopsFor(attribute, ends) ?? stops,
        range: valueRange(attribute),
        usualEnds: attribute.diverging && usualEnds(attribute),
      }
    );
  }
  if (data.kind !== 'cloud' || !data.bounds) return undefined;
  const { min, max } = mainBoundsOf(data);
  return { name: HEIGHT, stopsBetween: () => SCALE_STOPS, range: [min[axisOf(up)], max[axisOf(up)]] };
}

/** The setting of a cloud's `style` that holds the ends of a scale. Each attribute has its own. */
export function rangeSetting({ name }: ColorScale): string {
  return `${name} range`;
}

/** The values at the two ends of the scale: those that the user has set, or else its own. */
export function shownRange(scale: ColorScale, style: ParameterValues = {}): [number, number] {
  const set = style[rangeSetting(scale)];
  return Array.isArray(set) && set.length === 2 ? [set[0], set[1]] : (scale.usualEnds ?? scale.range);
}

/** An end that some values lie beyond says so. */
export function endsInWords({ range }: ColorScale, ends: [number, number]): string[] {
  const [low, high] = ends.map((end) => (Math.abs(end) < 1 ? rounded(end, 4) : coordinate(end)));
  return [ends[0] > range[0] ? `≤ ${low}` : low, ends[1] < range[1] ? `≥ ${high}` : high];
}
