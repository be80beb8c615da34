import { denoiseCloud } from '../../algorithms/denoise/denoise.ts';
import { InputError } from '../../core/errors.ts';
import { mention } from '../../core/mentions.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { denoise } from './declaration.ts';

export const run: ToolFunction<typeof denoise> = async ({ job }, { cloud }, options) => {
  const { data, spacing } = await denoiseCloud(job, cloud, options);
  if (data.pointCount === 0) {
    throw new InputError(
      options.invert ? 'no point is noise' : `every point stands alone; give a larger ${mention('spacing')}`,
    );
  }
  const removed = cloud.pointCount - data.pointCount;
  return { data, report: { removed, removedFraction: removed / cloud.pointCount, spacing } };
};
