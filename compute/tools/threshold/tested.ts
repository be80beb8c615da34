import { rounded } from '../../core/wording.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';

/** The named attribute, or else the newest, provided that it is one number for each voxel. */
export function testedAttribute({ attributes }: VoxelData, wanted?: string): Attribute | undefined {
  return attributes?.findLast(({ name, components }) => components === 1 && name === (wanted ?? name));
}

export function rangeInWords({ name, range, scaling }: Attribute): string {
  const ends = range.map((end) => rounded(end * (scaling?.scale[0] ?? 1) + (scaling?.offset[0] ?? 0)));
  return `${name} runs from ${ends.join(' to ')}`;
}
