import { traceCentreLine } from '../../algorithms/skeleton/centre-line/centre-line.ts';
import { SKELETON_DEFAULTS } from '../../algorithms/skeleton/defaults.ts';
import { extractSkeleton } from '../../algorithms/skeleton/skeleton.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { centreLine } from './declaration.ts';

export const run: ToolFunction<typeof centreLine> = async (context, { model }, { from, to, resolution }) => {
  if (model.kind === 'curves' && resolution !== undefined)
    context.job.warn('the resolution has no effect on a skeleton');
  const skeleton =
    model.kind === 'curves'
      ? model
      : (await extractSkeleton(context, model, { ...SKELETON_DEFAULTS, resolution })).data;
  return traceCentreLine(context, skeleton, from, to);
};
