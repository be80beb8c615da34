import { fitPairs, residualsOf } from '../../algorithms/registration/point-pairs.ts';
import { register as registerScans } from '../../algorithms/registration/register.ts';
import { moveData } from '../../geometry/motion/move-data.ts';
import { matrixOf, NO_MOTION } from '../../geometry/motion/similarity.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { register } from './declaration.ts';

export const run: ToolFunction<typeof register> = async (context, { moving, fixed }, parameters) => {
  const { from = [], to = [], scale: scales, refineOnly } = parameters;
  const isPicked = from.length + to.length > 0;
  const start = isPicked ? fitPairs(from, to, scales) : refineOnly ? NO_MOTION : undefined;
  const { motion, rms, overlap } = await registerScans(context, moving, fixed, { scales, start, isPicked });
  return {
    data: await context.clock.time('move', () => moveData(context.job, moving, motion)),
    report: {
      rms,
      overlap,
      ...(scales && { scaleFactor: motion.scale }),
      ...(isPicked && { residuals: residualsOf(motion, from, to) }),
      matrix: matrixOf(motion),
    },
  };
};
