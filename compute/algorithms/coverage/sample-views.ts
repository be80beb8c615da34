import type { CameraData } from '../../geometry/camera.ts';
import { inSourceOrder } from '../../geometry/cloud/source-order.ts';
import type { ComputeContext } from '../context.ts';
import { ViewCounts } from '../visibility/view-counts.ts';
import { findVisibility, nothingSeenMessage } from '../visibility/visibility.ts';
import type { CoverageScene } from './scene.ts';

/** How many cameras see each of the scene's first `count` points. */
export async function viewsOfSamples(
  context: ComputeContext,
  { cloud, occluder }: CoverageScene,
  cameras: CameraData,
  count: number,
): Promise<Uint16Array> {
  const { job, clock } = context;
  const counts = await ViewCounts.create(job.store, cloud.pointCount);
  await findVisibility(context, cloud, cameras, [counts], { occluder });
  const ofScene = await inSourceOrder(job.store, cloud, await clock.time('store', () => counts.finish()));
  if (counts.seen === 0 && cloud.bounds) job.warn(nothingSeenMessage(cloud.bounds, cameras));
  return new Uint16Array(ofScene.buffer, 0, count);
}
