import { moveData } from '../../geometry/motion/move-data.ts';
import { matrixOf } from '../../geometry/motion/similarity.ts';
import type { ToolFunction } from '../declaration.ts';
import { motionOf } from './motion.ts';

export const transformLayer: ToolFunction = async ({ job }, { layer }, parameters) => {
  const motion = motionOf(layer, parameters);
  return { data: await moveData(job, layer, motion), facts: { matrix: matrixOf(motion) } };
};
