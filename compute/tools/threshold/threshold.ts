import { InputError, UsageError } from '../../core/errors.ts';
import { quoted } from '../../core/wording.ts';
import { voxelVolume } from '../../geometry/grid-frame.ts';
import { keepVoxels } from '../../geometry/voxel-filter.ts';
import { INTENSITY, type VoxelData } from '../../geometry/voxel-grid.ts';
import type { ToolFunction } from '../declaration.ts';
import { rangeInWords, testedAttribute } from './tested.ts';

export const keepRange: ToolFunction = async ({ job }, inputs, parameters) => {
  const grid = inputs.grid as VoxelData;
  const {
    attribute: name,
    min = -Infinity,
    max = Infinity,
  } = parameters as { attribute?: string; min?: number; max?: number };
  if (min === -Infinity && max === Infinity)
    throw new UsageError('give the least value to keep, the greatest, or both');
  if (min > max) throw new UsageError('the least value to keep is above the greatest');
  const { attributes = [] } = grid;
  const tested = testedAttribute(grid, name);
  if (!tested)
    throw new InputError(`the grid has no attribute${name ? ` ${quoted(name)}` : ''} with one number for each voxel`);

  // The shape is what is wanted of a scan. With its grey values it would be written, and read again, as a scan.
  const carried = attributes.filter((attribute) => attribute !== tested || attribute.name !== INTENSITY);
  // A float32 that was meant to be the bound may lie just outside it.
  const [least, greatest] = tested.type === 'float32' && !tested.scaling ? [min, max].map(Math.fround) : [min, max];
  const data = await keepVoxels(job, grid, tested, (value) => value >= least && value <= greatest, carried);
  if (data.voxelCount === 0) job.warn(`no voxel is left: the ${rangeInWords(tested)}`);
  return { data, facts: { volume: data.voxelCount * voxelVolume(data) } };
};
