import { fitPairs, residualsOf } from '../../algorithms/registration/point-pairs.ts';
import { frameAfterMove } from '../../geometry/motion/common-frame.ts';
import { moveData } from '../../geometry/motion/move-data.ts';
import { matrixOf } from '../../geometry/motion/similarity.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { align } from './declaration.ts';

export const run: ToolFunction<typeof align> = async ({ job, ...frame }, { layer }, parameters) => {
  const { from, to } = parameters;
  const motion = fitPairs(from, to, parameters.scale);
  const residuals = residualsOf(motion, from, to);
  const rms = Math.hypot(...residuals) / Math.sqrt(residuals.length);
  return {
    data: await moveData(job, layer, motion),
    frame: frameAfterMove(job, frame, motion),
    report: { rms, scaleFactor: motion.scale, residuals, matrix: matrixOf(motion) },
  };
};
