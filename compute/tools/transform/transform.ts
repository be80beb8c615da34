import { extentOfBounds } from '../../geometry/extent.ts';
import { boundsOf, measureExtent } from '../../geometry/layer.ts';
import { frameAfterMove } from '../../geometry/motion/common-frame.ts';
import { moveData } from '../../geometry/motion/move-data.ts';
import { matrixOf } from '../../geometry/motion/similarity.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { transform } from './declaration.ts';
import { motionOf } from './motion.ts';

export const run: ToolFunction<typeof transform> = async ({ job, ...frame }, { layer }, parameters) => {
  const { pivot, rotate, scale } = parameters;
  const needsPivot = pivot === undefined && (scale !== 1 || rotate.some(Boolean));
  const motion = motionOf(needsPivot ? await measureExtent(job, layer) : extentOfBounds(boundsOf(layer)), parameters);
  return {
    data: await moveData(job, layer, motion),
    frame: frameAfterMove(job, frame, motion),
    report: { matrix: matrixOf(motion) },
  };
};
