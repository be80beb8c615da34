import { absolute, sceneOf } from '../../algorithms/coverage/scene.ts';
import { viewsOfVertices } from '../../algorithms/coverage/vertex-views.ts';
import { ViewCounts } from '../../algorithms/visibility/view-counts.ts';
import { VIEWS } from '../../algorithms/visibility/views-attribute.ts';
import { findVisibility, nothingSeenMessage } from '../../algorithms/visibility/visibility.ts';
import { InputError } from '../../core/errors.ts';
import { bytesOf } from '../../core/scalars.ts';
import { putBlob } from '../../core/store.ts';
import { camerasInFrameOf } from '../../formats/georeference/cameras-in-frame.ts';
import { type ColumnFormat, RangeTracker, withAttribute } from '../../geometry/attribute.ts';
import { buildCloudFromColumns } from '../../geometry/cloud/from-columns.ts';
import { inSourceOrder } from '../../geometry/cloud/source-order.ts';
import { sampleSurface } from '../../geometry/distance/surface-samples.ts';
import { loadMeshShape } from '../../geometry/mesh.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { coverage } from './declaration.ts';

const FORMAT: ColumnFormat = { name: VIEWS, type: 'uint16', components: 1 };
/** The fewest that let photogrammetry check a point. */
const ENOUGH_VIEWS = 3;

export const run: ToolFunction<typeof coverage> = async (context, inputs, parameters) => {
  const { job, clock } = context;
  const data = inputs.mesh;
  const mesh = await loadMeshShape(job.store, data);
  const samples = await clock.time('sample', () => sampleSurface(mesh, parameters.samples));
  const { area } = samples;
  if (!(area > 0)) throw new InputError('the mesh has no area to cover');
  const points = absolute(samples.points, mesh.origin);
  const { cloud, occluder } = await clock.time('sample', () => sceneOf(job, data, points, area, inputs.obstacles));
  const cameras = await camerasInFrameOf(job, inputs.cameras, { bounds: cloud.bounds, crs: context.crs });
  const counts = await ViewCounts.create(job.store, cloud.pointCount);
  await findVisibility(context, cloud, cameras, [counts], { occluder });
  if (counts.seen === 0 && cloud.bounds) job.warn(nothingSeenMessage(cloud.bounds, cameras));
  const ofScene = await inSourceOrder(job.store, cloud, await clock.time('store', () => counts.finish()));
  const views = new Uint16Array(ofScene.buffer, 0, samples.triangles.length);

  const fractionWith = (passes: (count: number) => boolean): number => views.filter(passes).length / views.length;
  const unseenShare = fractionWith((count) => count === 0);
  const report = {
    area,
    unseenArea: area * unseenShare,
    unseenShare,
    shareInThreeViews: fractionWith((count) => count >= ENOUGH_VIEWS),
    meanViews: views.reduce((sum, count) => sum + count, 0) / views.length,
    samples: views.length,
  };
  if (parameters.points)
    return { data: await buildCloudFromColumns(job, points, [{ ...FORMAT, bytes: bytesOf(views) }]), report };
  const ofVertices = await clock.time('finish', () => viewsOfVertices(job, mesh, samples, views));
  const { range } = new RangeTracker().add(ofVertices);
  const attribute = { ...FORMAT, values: await putBlob(job.store, ofVertices), range };
  return { data: { ...data, attributes: withAttribute(data.attributes, attribute) }, report };
};
