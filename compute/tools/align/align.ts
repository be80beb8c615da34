import { fitSimilarity } from '../../algorithms/registration/fit-similarity.ts';
import { UsageError } from '../../core/errors.ts';
import { frameAfterMove } from '../../geometry/motion/common-frame.ts';
import { moveData } from '../../geometry/motion/move-data.ts';
import { matrixOf, moved } from '../../geometry/motion/similarity.ts';
import { length, subtract, vectorsIn } from '../../geometry/vector.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { align } from './declaration.ts';

export const run: ToolFunction<typeof align> = async ({ job, ...frame }, { layer }, parameters) => {
  const { from, to } = parameters;
  if (from.length !== to.length || from.length % 3 !== 0 || from.length < 9) {
    throw new UsageError(`give three or more pairs of points: from has ${from.length} numbers and to has ${to.length}`);
  }
  const [sources, targets] = [from, to].map(vectorsIn);
  const motion = fitSimilarity(sources, targets, parameters.scale);
  const residuals = sources.map((point, index) => length(subtract(moved(motion, point), targets[index])));
  const rms = Math.hypot(...residuals) / Math.sqrt(residuals.length);
  return {
    data: await moveData(job, layer, motion),
    frame: frameAfterMove(job, frame, motion),
    report: { rms, scaleFactor: motion.scale, residuals, matrix: matrixOf(motion) },
  };
};
