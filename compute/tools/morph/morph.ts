import { findVoids, withRegions } from '../../algorithms/morphology/voids.ts';
import { openOrClose } from '../../algorithms/segmentation/open-close.ts';
import { editSegments } from '../../algorithms/segmentation/segments.ts';
import type { ToolFunction } from '../define-tool.ts';
import { changeOf } from '../shared/scans.ts';
import type { morph } from './declaration.ts';

export const run: ToolFunction<typeof morph> = async (
  { job },
  { mask },
  { operation, radius = Math.max(...mask.voxelSize) },
) => {
  const data = await editSegments(job, mask, async (bits) =>
    operation === 'fill'
      ? withRegions(bits, await findVoids(job, bits))
      : openOrClose(job, bits, mask, radius, operation),
  );
  if (data.voxelCount === mask.voxelCount) job.warn('nothing changed');
  else if (data.voxelCount === 0) job.warn('no voxel is left: the ball fits nowhere');
  return { data, report: changeOf(mask, data) };
};
