import { frameAfterMove } from '../../geometry/motion/common-frame.ts';
import { moveData } from '../../geometry/motion/move-data.ts';
import { matrixOf } from '../../geometry/motion/similarity.ts';
import type { ToolFunction } from '../declaration.ts';
import { motionOf } from './motion.ts';

export const transformLayer: ToolFunction = async ({ job, ...frame }, { layer }, parameters) => {
  const motion = motionOf(layer, parameters);
  return {
    data: await moveData(job, layer, motion),
    frame: frameAfterMove(job, frame),
    facts: { matrix: matrixOf(motion) },
  };
};
