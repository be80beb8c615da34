import { classifyGround } from '../../algorithms/terrain/ground/classify-ground.ts';
import { holdsClasses } from '../../geometry/cloud/point-fields.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { ground } from './declaration.ts';

export const run: ToolFunction<typeof ground> = async (context, { cloud }, options) => {
  const { data, ground, cell } = await classifyGround(context, cloud, options);
  return {
    data,
    report: { ground, groundFraction: ground / cloud.pointCount, cell },
    colorBy: data.attributes.find(holdsClasses)?.name,
  };
};
