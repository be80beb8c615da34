import { mix32 } from '../core/random.ts';
import { isFloat, type NumberArray } from '../core/scalars.ts';
import type { Attribute } from '../geometry/attribute.ts';
import { holdsClasses } from '../geometry/cloud/point-fields.ts';
import { MAJOR } from '../geometry/curves.ts';
import { DEFECT, DEFECTS } from '../geometry/topology/defects.ts';
import { type Vec3, vec3 } from '../geometry/vector.ts';
import { MATERIAL, type VoxelMaterial } from '../geometry/voxel-grid.ts';
import { labelColor } from '../geometry/voxel-labels.ts';

export const PATCH = 'patch';
export const NO_DATA_COLOR: Vec3 = [128, 128, 128];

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
  { value: DEFECT.crossing, label: 'Self-intersecting', color: [20, 200, 110] },
];

const CONTOUR_CATEGORIES: Category[] = [
  { value: 0, label: 'Minor', color: [226, 218, 200] },
  { value: 1, label: 'Major', color: [255, 120, 40] },
];

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Hues a golden angle apart, in three depths, so that neighbouring entries are never alike. */
const PATCH_COLORS = Array.from({ length: 64 }, (_, index) => {
  const [middle, swing] = [
    [165, 90],
    [195, 60],
    [125, 75],
  ][index % 3];
  return vec3((c) => Math.floor(middle + swing * Math.cos(2 * Math.PI * (index * GOLDEN_RATIO - c / 3))));
});

/** The standard classes of LAS 1.4, by number. Those from 64 up are the user's own. */
const ASPRS_CLASSES: [string, Vec3][] = [
  ['Never classified', [150, 150, 160]],
  ['Unclassified', [200, 200, 205]],
  ['Ground', [166, 118, 66]],
  ['Low vegetation', [176, 222, 110]],
  ['Medium vegetation', [96, 190, 80]],
  ['High vegetation', [30, 132, 60]],
  ['Building', [236, 104, 60]],
  ['Low noise', [226, 60, 200]],
  ['Model key point', [255, 220, 150]],
  ['Water', [56, 130, 240]],
  ['Rail', [150, 90, 170]],
  ['Road surface', [96, 100, 112]],
  ['Overlap', [240, 235, 130]],
  ['Wire guard', [255, 244, 70]],
  ['Wire conductor', [255, 196, 0]],
  ['Transmission tower', [70, 210, 220]],
  ['Wire connector', [160, 240, 230]],
  ['Bridge deck', [120, 130, 220]],
  ['High noise', [240, 40, 90]],
  ['Overhead structure', [210, 160, 220]],
  ['Ignored ground', [116, 84, 56]],
  ['Snow', [245, 250, 255]],
  ['Temporal exclusion', [130, 130, 70]],
];

/** Whether an attribute's values are labels, which have no order to put on a scale. */
export function isCategorical(attribute: Attribute): boolean {
  const { name, type, components } = attribute;
  if (name === MAJOR) return components === 1 && attribute.range.every((end) => end === 0 || end === 1);
  return holdsClasses(attribute) || ([PATCH, DEFECTS, MATERIAL].includes(name) && components === 1 && !isFloat(type));
}

function patchColor(value: number): Vec3 {
  // The shift differs for each run of labels, so that patches in a regular grid do not line up in stripes.
  return PATCH_COLORS[(value + mix32(value >> 6)) & 63];
}

/** The name and colour of one value of a categorical attribute. */
export function categoryOf(attribute: Attribute, value: number, materials: readonly VoxelMaterial[] = []): Category {
  if (attribute.name === DEFECTS) return DEFECT_CATEGORIES[value] ?? DEFECT_CATEGORIES[0];
  if (attribute.name === MAJOR) return CONTOUR_CATEGORIES[value] ?? CONTOUR_CATEGORIES[0];
  if (holdsClasses(attribute)) {
    const [name, color] = ASPRS_CLASSES[value] ?? [value < 64 ? 'Reserved' : 'User-defined', patchColor(value)];
    return { value, label: `${value} ${name}`, color };
  }
  const material = materials.find(({ label }) => label === value);
  return { value, label: material?.name ?? `Label ${value}`, color: labelColor(material ?? { label: value }) };
}

export function categoryColors(
  attribute: Attribute,
  values: NumberArray,
  materials?: readonly VoxelMaterial[],
): Uint8Array {
  const colors = new Uint8Array(3 * values.length);
  const known = new Map<number, Vec3>([[Number.NaN, NO_DATA_COLOR]]);
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    let color = attribute.name === PATCH ? patchColor(value) : known.get(value);
    if (!color) {
      color = categoryOf(attribute, value, materials).color;
      known.set(value, color);
    }
    for (let c = 0; c < 3; c++) colors[3 * at + c] = color[c];
  }
  return colors;
}
