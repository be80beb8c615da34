import { type Vec3, vec3 } from './vector.ts';
import type { VoxelMaterial } from './voxel-grid.ts';

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** A label's own colour, or else a hue a golden angle on from the last label's. */
export function labelColor({ label, color }: Pick<VoxelMaterial, 'label' | 'color'>): Vec3 {
  return color ?? vec3((c) => Math.round(165 + 85 * Math.cos(2 * Math.PI * (label * GOLDEN_RATIO - c / 3))));
}

/** What to call and colour the voxels that these share. Any of them may be an overlap itself. */
export function overlapOfSegments(segments: readonly VoxelMaterial[]): Omit<VoxelMaterial, 'label'> {
  const colors = segments.flatMap(({ color }) => (color ? [color] : []));
  const mean = (c: number): number => Math.round(colors.reduce((sum, color) => sum + color[c], 0) / colors.length);
  return {
    name: segments.map(({ name }) => name).join(' + '),
    overlapOf: segments.flatMap(({ label, overlapOf }) => overlapOf ?? [label]),
    ...(colors.length === segments.length && { color: vec3(mean) }),
  };
}

/** For each label, the segments that its voxels belong to. An overlap whose segments have all gone is one itself. */
export function segmentsByLabel(materials: readonly VoxelMaterial[]): Map<number, VoxelMaterial[]> {
  const byLabel = new Map(materials.filter(({ overlapOf }) => !overlapOf).map((segment) => [segment.label, segment]));
  return new Map(
    materials.map((material) => {
      const segments = material.overlapOf?.flatMap((label) => byLabel.get(label) ?? []) ?? [];
      return [material.label, segments.length > 0 ? segments : [material]];
    }),
  );
}
