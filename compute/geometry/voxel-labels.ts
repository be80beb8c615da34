import { type Vec3, vec3 } from './vector.ts';
import type { VoxelMaterial } from './voxel-grid.ts';

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** A label's own colour, or else a hue a golden angle on from the last label's. */
export function labelColor({ label, color }: Pick<VoxelMaterial, 'label' | 'color'>): Vec3 {
  return color ?? vec3((c) => Math.round(165 + 85 * Math.cos(2 * Math.PI * (label * GOLDEN_RATIO - c / 3))));
}
