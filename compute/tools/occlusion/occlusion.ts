import { coveragePicture, paintCoverage } from '../../algorithms/visibility/coverage-map.ts';
import { DepthMaps } from '../../algorithms/visibility/depth-maps.ts';
import { ViewCounts } from '../../algorithms/visibility/view-counts.ts';
import { findVisibility, nothingSeenMessage } from '../../algorithms/visibility/visibility.ts';
import { camerasInFrameOf } from '../../formats/georeference/cameras-in-frame.ts';
import { COLOR, withAttribute } from '../../geometry/attribute.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { occlusion } from './declaration.ts';

export const run: ToolFunction<typeof occlusion> = async (context, inputs, parameters) => {
  const { job, clock, up } = context;
  const cloud = inputs.cloud;
  const cameras = await camerasInFrameOf(job, inputs.cameras, { bounds: cloud.bounds, crs: context.crs });
  const exports = (kind: string): boolean =>
    parameters.maps !== undefined && ['all', kind].includes(parameters.mapKinds);

  const counts = await ViewCounts.create(job.store, cloud.pointCount);
  const maps = exports('depth') ? await DepthMaps.create(job.store, cloud, cameras) : undefined;
  const consumers = maps ? [counts, maps] : [counts];
  const { projected } = await findVisibility(context, cloud, cameras, consumers, { isNearest: parameters.nearest });
  await maps?.finish();
  const views = await clock.time('store', () => counts.finish());
  if (counts.seen === 0 && cloud.bounds) job.warn(nothingSeenMessage(cloud.bounds, cameras));

  const picture = exports('coverage') && cloud.bounds ? await coveragePicture(job, cloud, views, up) : [];
  const painted = parameters.paint
    ? withAttribute(cloud.attributes, await paintCoverage(job, cloud, views))
    : undefined;
  return {
    data: { ...cloud, attributes: withAttribute(painted ?? cloud.attributes, views) },
    report: {
      seen: counts.seen,
      unseen: cloud.pointCount - counts.seen,
      cameras: cameras.cameras.length,
      pointViews: counts.total,
      projected,
    },
    files: [...picture, ...(maps?.files ?? [])],
    ...(painted && { colorBy: COLOR }),
  };
};
