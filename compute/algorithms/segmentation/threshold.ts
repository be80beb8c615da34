import type { Job } from '../../core/job.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import { keepVoxels, maskOf } from '../../geometry/voxel-filter.ts';
import { MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import { seriesOf } from '../../geometry/voxel-scalars.ts';
import type { ValueRange } from './range-test.ts';
import { storedInRange } from './stored-range.ts';

/** Keeps the voxels whose value of `tested` lies in a range, ends included. */
export async function thresholdValues(
  job: Job,
  grid: VoxelData,
  tested: Attribute,
  range: ValueRange,
): Promise<VoxelData> {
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
  if (dropped.length === 0 || carried?.length) return keepVoxels(job, grid, tested, passes, carried);
  return (await storedInRange(job, grid, tested, { min: least, max: greatest })).store(job, grid);
}

export function thresholdMask(job: Job, grid: VoxelData, range: ValueRange): Promise<VoxelData> {
  const { maskValue = 1 } = grid;
  const set = maskValue >= range.min && maskValue <= range.max;
  return maskOf(job, grid, { set, empty: takesBackground(grid, maskValue, range) });
}

/** The empty voxels of a mask or of labels are zeros. "At most 3", of labels that count from 1, does not mean those. */
function takesBackground({ isEmptyNaN }: VoxelData, firstLabel: number, { min, max }: ValueRange): boolean {
  const countsLabels = min === -Infinity && firstLabel === 1 && max >= 1;
  return !isEmptyNaN && min <= 0 && max >= 0 && !countsLabels;
}
