import { mix32 } from '../core/random.ts';
import { isFloat, type NumberArray } from '../core/scalars.ts';
import type { Attribute } from '../geometry/attribute.ts';
import { DEFECT, DEFECTS } from '../geometry/topology/defects.ts';
import type { Vec3 } from '../geometry/vector.ts';

export const PATCH = 'patch';

export interface Category {
  value: number;
  label: string;
  color: Vec3;
}

export const DEFECT_CATEGORIES: Category[] = [
  { value: DEFECT.none, label: 'Sound', color: [206, 200, 190] },
  { value: DEFECT.border, label: 'Border', color: [40, 140, 255] },
  { value: DEFECT.misoriented, label: 'Misoriented', color: [255, 190, 20] },
  { value: DEFECT.degenerate, label: 'Degenerate', color: [190, 70, 240] },
  { value: DEFECT.nonManifold, label: 'Non-manifold', color: [240, 40, 40] },
];

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Hues a golden angle apart, in three depths, so that neighbouring entries are never alike. */
const PATCH_COLORS = Array.from({ length: 64 }, (_, index) => {
  const [middle, swing] = [
    [165, 90],
    [195, 60],
    [125, 75],
  ][index % 3];
  return [0, 1, 2].map((c) => middle + swing * Math.cos(2 * Math.PI * (index * GOLDEN_RATIO - c / 3)));
});

/** Whether an attribute's values are labels, which have no order to put on a scale. */
export function isCategorical({ name, type, components }: Attribute): boolean {
  return (name === PATCH || name === DEFECTS) && components === 1 && !isFloat(type);
}

export function categoryColors({ name }: Attribute, values: NumberArray): Uint8Array {
  const colors = new Uint8Array(3 * values.length);
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    // The shift differs for each run of labels, so that patches in a regular grid do not line up in stripes.
    const color =
      name === DEFECTS
        ? (DEFECT_CATEGORIES[value] ?? DEFECT_CATEGORIES[0]).color
        : PATCH_COLORS[(value + mix32(value >> 6)) & 63];
    for (let c = 0; c < 3; c++) colors[3 * at + c] = color[c];
  }
  return colors;
}
