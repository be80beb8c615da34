import type { StoreReader } from '../../core/store.ts';
import { type Attribute, fullBrightness } from '../../geometry/attribute.ts';
import type { Material } from '../../geometry/material.ts';
import { readFloats } from '../../geometry/surface-attributes.ts';
import type { PackedColor } from './palette.ts';

function level(fraction: number): number {
  return Math.round(255 * Math.min(1, Math.max(0, fraction || 0)));
}

/** From red, green, blue and opacity between 0 and 1. */
export function packColor(red: number, green: number, blue: number, alpha = 1): PackedColor {
  return [(level(red) << 16) | (level(green) << 8) | level(blue), level(alpha)];
}

export function colorOfMaterial({ color }: Material): PackedColor {
  return packColor(...color);
}

export async function vertexColorsOf(
  store: StoreReader,
  color: Attribute,
  count: number,
): Promise<(vertex: number) => PackedColor> {
  const values = await readFloats(store, color, 0, count);
  const full = fullBrightness(color);
  return (vertex) => {
    const at = color.components * vertex;
    const alpha = color.components === 4 ? values[at + 3] / full : 1;
    return packColor(values[at] / full, values[at + 1] / full, values[at + 2] / full, alpha);
  };
}
