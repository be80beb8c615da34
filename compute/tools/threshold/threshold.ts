import { InputError, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { grouped, quoted } from '../../core/wording.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import { voxelVolume } from '../../geometry/grid-frame.ts';
import { keepVoxels, maskOf } from '../../geometry/voxel-filter.ts';
import { INTENSITY, MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import { seriesName, seriesOf } from '../../geometry/voxel-scalars.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { threshold } from './declaration.ts';
import { rangeInWords, testedAttribute } from './tested.ts';

interface Range {
  min: number;
  max: number;
}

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

  const data = await (tested ? ofValues(job, grid, tested, { min, max }) : ofMask(job, grid, { min, max }));
  if (data.voxelCount === 0)
    job.warn(
      `no voxel is left: ${tested ? `the ${rangeInWords(tested)}` : `the mask's value is ${grid.maskValue ?? 1}`}`,
    );
  return { data, report: { volume: data.voxelCount * voxelVolume(data) } };
};

async function ofValues(job: Job, grid: VoxelData, tested: Attribute, range: Range): Promise<VoxelData> {
  // A float32 that was meant to be the bound may lie just outside it.
  const [least, greatest] = [range.min, range.max].map((end) =>
    tested.type === 'float32' && !tested.scaling ? Math.fround(end) : end,
  );
  const passes = (value: number): boolean => value >= least && value <= greatest;
  const takesZeros =
    tested.name === MATERIAL ? takesBackground(grid, tested.range[0], range) : grid.isEmptyZero && passes(0);
  if (takesZeros) {
    const failing = await keepVoxels(job, grid, tested, (value) => !passes(value), []);
    return maskOf(job, failing, { set: false, empty: true });
  }
  // The shape is what is wanted of a scan. With its grey values it would still be one.
  const dropped = seriesOf(grid).includes(tested) ? seriesOf(grid) : [];
  const carried = grid.attributes?.filter((attribute) => !dropped.includes(attribute));
  return keepVoxels(job, grid, tested, passes, carried);
}

function ofMask(job: Job, grid: VoxelData, range: Range): Promise<VoxelData> {
  const { maskValue = 1 } = grid;
  const set = maskValue >= range.min && maskValue <= range.max;
  return maskOf(job, grid, { set, empty: takesBackground(grid, maskValue, range) });
}

/** The empty voxels of a mask or of labels are zeros. "At most 3", of labels that count from 1, does not mean those. */
function takesBackground({ isEmptyNaN }: VoxelData, firstLabel: number, { min, max }: Range): boolean {
  const countsLabels = min === -Infinity && firstLabel === 1 && max >= 1;
  return !isEmptyNaN && min <= 0 && max >= 0 && !countsLabels;
}
