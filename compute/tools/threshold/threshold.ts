import { thresholdMask, thresholdValues } from '../../algorithms/segmentation/threshold.ts';
import { InputError, UsageError } from '../../core/errors.ts';
import { grouped, quoted } from '../../core/wording.ts';
import { voxelVolume } from '../../geometry/grid-frame.ts';
import { INTENSITY } from '../../geometry/voxel-grid.ts';
import { seriesName, seriesOf } from '../../geometry/voxel-scalars.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { threshold } from './declaration.ts';
import { rangeInWords, testedAttribute } from './tested.ts';

export const run: ToolFunction<typeof threshold> = async ({ job }, { grid }, parameters) => {
  const { attribute: name, min = -Infinity, max = Infinity } = parameters;
  if (min === -Infinity && max === Infinity)
    throw new UsageError('give the least value to keep, the greatest, or both');
  if (min > max) throw new UsageError('the least value to keep is above the greatest');
  const tested = testedAttribute(grid, name);
  if (!tested && (grid.attributes?.length || (name ?? INTENSITY) !== INTENSITY))
    throw new InputError(`the grid has no attribute${name ? ` ${quoted(name)}` : ''} with one number for each voxel`);
  const series = seriesOf(grid);
  if (!name && series.length > 1 && tested === series[0])
    job.warn(`this is the first of ${grouped(series.length)} volumes; the attribute ${seriesName(1)} is the second`);

  const data = await (tested
    ? thresholdValues(job, grid, tested, { min, max })
    : thresholdMask(job, grid, { min, max }));
  if (data.voxelCount === 0)
    job.warn(
      `no voxel is left: ${tested ? `the ${rangeInWords(tested)}` : `the mask's value is ${grid.maskValue ?? 1}`}`,
    );
  return { data, report: { volume: data.voxelCount * voxelVolume(data) } };
};
