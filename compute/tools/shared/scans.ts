// What the tools that read a scan or edit its masks share.
import { InputError, UsageError } from '../../core/errors.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import { voxelVolume } from '../../geometry/grid-frame.ts';
import type { Report } from '../../geometry/report.ts';
import { type Vec3, vectorsIn } from '../../geometry/vector.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import { scalarsOf } from '../../geometry/voxel-scalars.ts';
import { defineInput } from '../define-tool.ts';

export const SCAN_INPUT = defineInput({
  name: 'scan',
  kinds: ['voxels'],
  label: 'Scan',
  help: 'A volume of grey values, such as a CT scan.',
});

export const MASK_INPUT = defineInput({
  name: 'mask',
  kinds: ['voxels'],
  label: 'Mask',
  help: 'A mask, or a grid of labels, which are taken one by one.',
  solid: { takesShear: true },
});

export const MASK_FIGURES = { volume: 'volume', addedVolume: 'volume', removedVolume: 'volume' } as const;

/** A scan of few values is read as labels, which then stand in for its grey values. */
export function valuesOf(grid: VoxelData): Attribute {
  const values = scalarsOf(grid) ?? grid.attributes?.find(({ components }) => components === 1);
  if (!values) throw new InputError('this is a mask, with no grey values; give the scan that it was made from');
  return values;
}

export function pointsIn(numbers: number[]): Vec3[] {
  if (numbers.length % 3 !== 0) throw new UsageError('each point takes three numbers: x, y and z');
  return vectorsIn(numbers);
}

export function changeOf(before: VoxelData, after: VoxelData): Report {
  const [each, gain] = [voxelVolume(after), after.voxelCount - before.voxelCount];
  return {
    volume: after.voxelCount * each,
    addedVolume: Math.max(0, gain) * each,
    removedVolume: Math.max(0, -gain) * each,
  };
}
