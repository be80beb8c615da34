import { subsampleCloud } from '../../algorithms/sampling/subsample-cloud.ts';
import { measureSpacing } from '../../algorithms/spatial/point-spacing.ts';
import { InputError } from '../../core/errors.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { subsample } from './declaration.ts';
import { suggestedSpacing } from './suggested-spacing.ts';

export const run: ToolFunction<typeof subsample> = async ({ job }, { cloud }, parameters) => {
  if (cloud.pointCount === 0) throw new InputError('the cloud has no points');
  const spacing = parameters.spacing ?? suggestedSpacing(await measureSpacing(job.store, cloud));
  const data = await subsampleCloud(job, cloud, spacing);
  return { data, report: { spacing, removed: cloud.pointCount - data.pointCount } };
};
