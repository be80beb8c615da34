import type { Attribute } from '../geometry/attribute.ts';
import { axisOf, HEIGHT, valueRange } from '../geometry/cloud/point-fields.ts';
import { attributesOf, type Layer, type ParameterValues } from '../geometry/layer.ts';
import { mainBoundsOf } from './cloud-sample.ts';
import { type Rgb, SCALE_STOPS, stopsFor } from './colors.ts';

export type Colouring = Pick<Layer, 'data' | 'colorBy' | 'up'>;

export interface ColorScale {
  name: string;
  stops: Rgb[];
  /** Of the data, with any scaling applied. A cloud's heights leave out its strays. */
  range: [number, number];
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
    return stops && { name: attribute.name, stops, range: valueRange(attribute) };
  }
  if (data.kind !== 'cloud' || !data.bounds) return undefined;
  const { min, max } = mainBoundsOf(data);
  return { name: HEIGHT, stops: SCALE_STOPS, range: [min[axisOf(up)], max[axisOf(up)]] };
}

/** The setting of a cloud's `style` that holds the ends of a scale. Each attribute has its own. */
export function rangeSetting({ name }: ColorScale): string {
  return `${name} range`;
}

/** The values at the two ends of the scale: those that the user has set, or else the data's. */
export function shownRange(scale: ColorScale, style: ParameterValues = {}): [number, number] {
  const set = style[rangeSetting(scale)];
  return Array.isArray(set) && set.length === 2 ? [set[0], set[1]] : scale.range;
}
