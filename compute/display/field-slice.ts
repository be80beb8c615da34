import { type CriticalType, DIVERGENCE_SCALE, OUTSIDE_FIELD } from '../geometry/curves.ts';
import type { Vec3 } from '../geometry/vector.ts';
import { type Rgb, tableOf } from './colors.ts';

export const CRITICAL_COLORS: Record<CriticalType, Rgb> = {
  attracting: [255, 70, 70],
  saddle: [70, 200, 255],
  repelling: [255, 120, 255],
  degenerate: [245, 245, 245],
};

/** From the skeleton, where the force is least and converges most, out to the wall. */
export const FIELD_STOPS: Rgb[] = [
  [255, 250, 215],
  [255, 180, 70],
  [215, 75, 80],
  [120, 40, 120],
  [40, 25, 85],
];

/** What a slice can be coloured by, with the values at the two ends of the scale. */
export const FIELD_RANGES = { force: [0, 1], divergence: [-2, 0] } as const;
export type FieldQuantity = keyof typeof FIELD_RANGES;

export interface FieldSlice {
  /** Along the two axes that follow the slice's own, going round x, y, z. */
  width: number;
  height: number;
  /** Red, green, blue and opacity for each voxel; clear outside the solid. */
  colors: Uint8ClampedArray;
  /** The force's two components in the plane, as fractions of its length, for each voxel. */
  headings: Float32Array;
}

/** One layer of a skeleton's field samples. */
export function sliceField(
  values: Int8Array,
  dims: Vec3,
  axis: number,
  layer: number,
  quantity: FieldQuantity,
): FieldSlice {
  const [across, up] = [(axis + 1) % 3, (axis + 2) % 3];
  const strides = [4, 4 * dims[0], 4 * dims[0] * dims[1]];
  const [width, height] = [dims[across], dims[up]];
  const colors = new Uint8ClampedArray(4 * width * height);
  const headings = new Float32Array(2 * width * height);
  const table = tableOf(FIELD_STOPS);
  const [low, high] = FIELD_RANGES[quantity];
  for (let pixel = 0; pixel < width * height; pixel++) {
    const at = layer * strides[axis] + (pixel % width) * strides[across] + Math.floor(pixel / width) * strides[up];
    if (values[at + 3] === OUTSIDE_FIELD) continue;
    const force = Math.hypot(values[at], values[at + 1], values[at + 2]);
    const value = quantity === 'force' ? force / 127 : values[at + 3] / DIVERGENCE_SCALE;
    const entry = 3 * Math.round(255 * Math.max(0, Math.min(1, (value - low) / (high - low))));
    colors.set([table[entry], table[entry + 1], table[entry + 2], 255], 4 * pixel);
    if (force > 0) headings.set([values[at + across] / force, values[at + up] / force], 2 * pixel);
  }
  return { width, height, colors, headings };
}
