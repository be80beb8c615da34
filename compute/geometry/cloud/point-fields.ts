// What a cloud can be filtered and coloured by, and how typed limits apply to it.
import type { Attribute, ColumnFormat } from '../attribute.ts';
import type { UpAxis } from '../frame.ts';

/** The coordinate along the up axis, where no attribute has this name. */
export const HEIGHT = 'height';

export function axisOf(up: UpAxis): 1 | 2 {
  return up === 'y' ? 1 : 2;
}

/** Whether it holds ASPRS classes. CloudCompare writes them to PLY as floats, under a prefix. */
export function holdsClasses({ name, components, scaling, range }: Attribute): boolean {
  const isByte = (value: number): boolean => Number.isInteger(value) && value >= 0 && value <= 255;
  return /^(scalar_)?class(ification)?$/i.test(name) && components === 1 && !scaling && range.every(isByte);
}

/** The least and greatest value that one component can stand for, with its scaling applied. */
export function valueRange({ range, scaling }: Attribute, component = 0): [number, number] {
  const [a, b] = range.map((end) => end * (scaling?.scale[component] ?? 1) + (scaling?.offset[component] ?? 0));
  return a <= b ? [a, b] : [b, a];
}

/**
 * Limits that take in the stored values which a user would type as `least` and `greatest`. As stored, a float32 0.1
 * lies above 0.1, and 3 steps of 0.1 above 0.3.
 */
export function inclusiveLimits(
  { type, scaling }: ColumnFormat,
  component: number,
  least: number,
  greatest: number,
): [number, number] {
  if (!scaling) return type === 'float32' ? [Math.fround(least), Math.fround(greatest)] : [least, greatest];
  const slack = (limit: number): number => 4 * Number.EPSILON * (Math.abs(limit) + Math.abs(scaling.offset[component]));
  return [least - slack(least), greatest + slack(greatest)];
}

/** Short numbers that enclose a range, at most a hundredth of it outside. */
export function roundedOutwards(least: number, greatest: number): [number, number] {
  if (!(greatest > least)) return [least, greatest];
  const step = 10 ** Math.floor(Math.log10((greatest - least) / 100));
  const short = (steps: number): number => Number((steps * step).toPrecision(15));
  return [Math.min(least, short(Math.floor(least / step))), Math.max(greatest, short(Math.ceil(greatest / step)))];
}
