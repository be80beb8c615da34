// For a coordinate system whose heights have a unit of their own, as feet on the map over metres of height.
import type { Job } from '../../core/job.ts';
import { type Frame, heightFactorOf } from '../../geometry/frame.ts';
import type { Model } from '../../geometry/layer.ts';
import { stretchHeights } from '../../geometry/motion/move-data.ts';
import { lengthUnitOfWkt } from '../../geometry/wkt.ts';
import { withHeightsIn } from './registered.ts';

/** The frame once heights are in the unit of x and y. */
export function frameInOneUnit<Framed extends Frame>(frame: Framed): Framed {
  const unit = lengthUnitOfWkt(frame.crs?.wkt);
  return frame.crs && unit ? { ...frame, crs: withHeightsIn(frame.crs, unit) } : frame;
}

export async function inOneUnit(job: Job, model: Model): Promise<Model> {
  return { ...frameInOneUnit(model), data: await stretchHeights(job, model.data, heightFactorOf(model)) };
}
