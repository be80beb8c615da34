import { type Attribute, type ColumnFormat, scaledRange } from '../../../geometry/attribute.ts';
import type { Bounds } from '../../../geometry/bounds.ts';
import { HEIGHT } from '../../../geometry/cloud/point-fields.ts';
import { bandFormat } from '../../../geometry/raster/raster.ts';

export function powerOfTwoBelow(length: number): number {
  return 2 ** Math.floor(Math.log2(length));
}

/** Values that lie farther from zero than they spread are kept about a round middle, or float32 would round them. */
function offsetFor([least, greatest]: [number, number]): number {
  const middle = (least + greatest) / 2;
  const step = powerOfTwoBelow(greatest - least);
  return Math.abs(middle) <= greatest - least ? 0 : step > 0 ? step * Math.round(middle / step) : middle;
}

/** The attribute's band, if there is one, and then that of the heights in `seen`. */
export function bandsFor(seen: Bounds, attribute?: Attribute): ColumnFormat[] {
  const heights = bandFormat(HEIGHT, offsetFor([seen.min[2], seen.max[2]]));
  if (!attribute) return [heights];
  const name = attribute.name === HEIGHT ? `${HEIGHT}_attribute` : attribute.name;
  const range = scaledRange(attribute);
  return [bandFormat(name, range[0] > 2 ** 16 ? offsetFor(range) : 0), heights];
}
