import { growFrom } from '../../algorithms/segmentation/grow.ts';
import { ScalarVolume } from '../../algorithms/segmentation/scalar-volume.ts';
import { rangeWithin, surroundingsOf } from '../../algorithms/segmentation/surroundings.ts';
import { UsageError } from '../../core/errors.ts';
import { voxelVolume } from '../../geometry/grid-frame.ts';
import type { ToolFunction } from '../define-tool.ts';
import { pointsIn, valuesOf } from '../shared/scans.ts';
import type { grow } from './declaration.ts';

export const run: ToolFunction<typeof grow> = async ({ job }, { scan }, { at, min = -Infinity, max = Infinity }) => {
  if (min > max) throw new UsageError('the least value to take is above the greatest');
  const seeds = pointsIn(at);
  const volume = await ScalarVolume.load(job, scan, valuesOf(scan));
  const range = min > -Infinity || max < Infinity ? { min, max } : rangeWithin(surroundingsOf(volume, seeds[0]));
  const data = await (await growFrom(job, volume, seeds, range)).store(job, scan);
  const [leastValue, greatestValue] = [range.min, range.max].map((end) => (Number.isFinite(end) ? end : null));
  return { data, report: { volume: data.voxelCount * voxelVolume(data), leastValue, greatestValue } };
};
