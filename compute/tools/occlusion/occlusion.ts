import { coveragePicture, paintCoverage } from '../../algorithms/visibility/coverage-map.ts';
import { DepthMaps } from '../../algorithms/visibility/depth-maps.ts';
import { ViewCounts } from '../../algorithms/visibility/view-counts.ts';
import { findVisibility, nothingSeenMessage } from '../../algorithms/visibility/visibility.ts';
import { UsageError } from '../../core/errors.ts';
import { mention } from '../../core/mentions.ts';
import { putBlob } from '../../core/store.ts';
import { camerasInFrameOf } from '../../formats/georeference/cameras-in-frame.ts';
import { type Attribute, COLOR, withAttribute } from '../../geometry/attribute.ts';
import { buildCloudFromColumns } from '../../geometry/cloud/from-columns.ts';
import { inSourceOrder } from '../../geometry/cloud/source-order.ts';
import { loadCoordinates } from '../../geometry/mesh.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { occlusion } from './declaration.ts';

export const run: ToolFunction<typeof occlusion> = async (context, inputs, parameters) => {
  const { job, clock, up } = context;
  const layer = inputs.cloud;
  if (parameters.nearest && inputs.occluder)
    throw new UsageError(
      `with ${mention('nearest')} only points hide points, so there can be no ${mention('occluder')}`,
    );
  const cloud =
    layer.kind === 'cloud' ? layer : await buildCloudFromColumns(job, await loadCoordinates(job.store, layer));
  const occluder = inputs.occluder ?? (layer.kind === 'mesh' ? layer : undefined);
  const cameras = await camerasInFrameOf(job, inputs.cameras, { bounds: cloud.bounds, crs: context.crs });
  const exports = (kind: string): boolean =>
    parameters.maps !== undefined && ['all', kind].includes(parameters.mapKinds);

  const counts = await ViewCounts.create(job.store, cloud.pointCount);
  const maps = exports('depth') ? await DepthMaps.create(job.store, cloud, cameras) : undefined;
  const consumers = maps ? [counts, maps] : [counts];
  const found = await findVisibility(context, cloud, cameras, consumers, { isNearest: parameters.nearest, occluder });
  await maps?.finish();
  const views = await clock.time('store', () => counts.finish());
  if (counts.seen === 0 && cloud.bounds) job.warn(nothingSeenMessage(cloud.bounds, cameras));

  const picture = exports('coverage') && cloud.bounds ? await coveragePicture(job, cloud, views, up) : [];
  let added = parameters.paint ? [await paintCoverage(job, cloud, views), views] : [views];
  if (layer.kind === 'mesh') {
    const ofVertices = async (attribute: Attribute): Promise<Attribute> => ({
      ...attribute,
      values: await putBlob(job.store, await inSourceOrder(job.store, cloud, attribute)),
    });
    added = await Promise.all(added.map(ofVertices));
  }
  return {
    data: {
      ...(layer.kind === 'mesh' ? layer : found.cloud),
      attributes: added.reduce(withAttribute, layer.attributes),
    },
    report: {
      seen: counts.seen,
      unseen: cloud.pointCount - counts.seen,
      cameras: cameras.cameras.length,
      pointViews: counts.total,
      projected: found.projected,
    },
    files: [...picture, ...(maps?.files ?? [])],
    ...(parameters.paint && { colorBy: COLOR }),
  };
};
