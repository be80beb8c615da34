import type { Viewpoint } from '../../compute/formats/project/project.ts';
import { type Frame, UNKNOWN_FRAME } from '../../compute/geometry/frame.ts';
import { motionIntoFrame } from '../../compute/geometry/motion/conventions.ts';
import { moved } from '../../compute/geometry/motion/similarity.ts';

/** The frame that a project's viewpoint is saved in, whichever layer was selected. */
export function projectFrameOf(layers: readonly Frame[]): Frame {
  return layers.find(({ units }) => units !== 'unknown') ?? UNKNOWN_FRAME;
}

/** The viewpoint that gives the same picture once all is drawn in another frame. */
export function viewpointIn(viewpoint: Viewpoint, from: Frame, to: Frame): Viewpoint {
  const motion = motionIntoFrame(from, to);
  if (!motion) return viewpoint;
  const isTurned = motion.rotation[1][1] === 0;
  return {
    eye: moved(motion, viewpoint.eye),
    target: moved(motion, viewpoint.target),
    up: isTurned ? to.up : viewpoint.up,
  };
}
