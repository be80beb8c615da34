import { addedCameras } from '../../algorithms/coverage/added-cameras.ts';
import { viewsOfSamples } from '../../algorithms/coverage/sample-views.ts';
import { absolute, sceneOf } from '../../algorithms/coverage/scene.ts';
import { viewsOfVertices } from '../../algorithms/coverage/vertex-views.ts';
import { VIEWS } from '../../algorithms/visibility/views-attribute.ts';
import { InputError } from '../../core/errors.ts';
import { bytesOf } from '../../core/scalars.ts';
import { putBlob } from '../../core/store.ts';
import { rounded } from '../../core/wording.ts';
import { camerasInFrameOf } from '../../formats/georeference/cameras-in-frame.ts';
import { type ColumnFormat, RangeTracker, withAttribute } from '../../geometry/attribute.ts';
import { centreOf } from '../../geometry/bounds.ts';
import { buildCloudFromColumns } from '../../geometry/cloud/from-columns.ts';
import { sampleSurface } from '../../geometry/distance/surface-samples.ts';
import { loadMeshShape } from '../../geometry/mesh.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { coverage } from './declaration.ts';

const FORMAT: ColumnFormat = { name: VIEWS, type: 'uint16', components: 1 };
/** The fewest that let photogrammetry check a point. */
const ENOUGH_VIEWS = 3;
/** Cameras are chosen by some of the samples, so all of them may fall this far short. */
const MISS_ALLOWED = 0.002;

export const run: ToolFunction<typeof coverage> = async (context, inputs, parameters) => {
  const { job, clock } = context;
  const data = inputs.mesh;
  const mesh = await loadMeshShape(job.store, data);
  const samples = await clock.time('sample', () => sampleSurface(mesh, parameters.samples));
  const { area } = samples;
  if (!(area > 0)) throw new InputError('the mesh has no area to cover');
  const points = absolute(samples.points, mesh.origin);
  const scene = await clock.time('sample', () => sceneOf(job, data, points, area, inputs.obstacles));
  const given = await camerasInFrameOf(job, inputs.cameras, { bounds: scene.cloud.bounds, crs: context.crs });
  let views = await viewsOfSamples(context, scene, given, samples.triangles.length);
  const { target, floor } = parameters;
  const goal = target && { fraction: target, floor, centre: centreOf(data.bounds) };
  const added = goal ? await addedCameras(context, scene, given, views, goal) : [];
  const all = { ...given, cameras: [...given.cameras, ...added], sparseModels: undefined };
  if (added.length > 0) views = await viewsOfSamples(context, scene, all, views.length);
  const extras = added.length > 0 ? [{ suffix: 'cameras', data: all, isShown: true }] : undefined;

  const fractionWith = (passes: (count: number) => boolean): number => views.filter(passes).length / views.length;
  const unseenShare = fractionWith((count) => count === 0);
  if (target && 1 - unseenShare < target - MISS_ALLOWED)
    job.warn(
      `${rounded(100 * unseenShare, 3)}% of the area is hidden from every place round the object that was tried`,
    );
  const report = {
    covered: 1 - unseenShare,
    addedCameras: added.length,
    area,
    unseenArea: area * unseenShare,
    unseenShare,
    shareInThreeViews: fractionWith((count) => count >= ENOUGH_VIEWS),
    meanViews: views.reduce((sum, count) => sum + count, 0) / views.length,
    samples: views.length,
  };
  if (parameters.points)
    return { data: await buildCloudFromColumns(job, points, [{ ...FORMAT, bytes: bytesOf(views) }]), report, extras };
  const ofVertices = await clock.time('finish', () => viewsOfVertices(job, mesh, samples, views));
  const { range } = new RangeTracker().add(ofVertices);
  const attribute = { ...FORMAT, values: await putBlob(job.store, ofVertices), range };
  return { data: { ...data, attributes: withAttribute(data.attributes, attribute) }, report, extras };
};
