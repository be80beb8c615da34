import { sampleMesh } from '../../algorithms/sampling/sample-mesh.ts';
import { SurfaceWalk } from '../../algorithms/sampling/surface-walk.ts';
import { InputError } from '../../core/errors.ts';
import { grouped } from '../../core/wording.ts';
import { MAX_CLOUD_POINTS } from '../../geometry/cloud/cloud.ts';
import { loadMeshShape } from '../../geometry/mesh.ts';
import type { ParametersOf, ToolFunction } from '../define-tool.ts';
import type { sample } from './declaration.ts';

export const run: ToolFunction<typeof sample> = async (context, { mesh: data }, parameters) => {
  const { job, clock } = context;
  await job.advance('Measuring', 0);
  const mesh = await clock.time('load', () => loadMeshShape(job.store, data));
  const walk = await clock.time('measure', () => new SurfaceWalk(mesh));
  const total = pointCount(walk.area, parameters);
  const cloud = await sampleMesh(context, data, mesh, walk, total);
  return { data: cloud, report: { area: walk.area, spacing: Math.sqrt(walk.area / total) } };
};

function pointCount(area: number, { points = 0, spacing }: ParametersOf<typeof sample>): number {
  if (!(area > 0)) throw new InputError('the mesh has no area to sample');
  if (spacing === undefined) return points;
  const count = Math.max(1, Math.round(area / spacing ** 2));
  if (count > MAX_CLOUD_POINTS) {
    throw new InputError(
      `a spacing of ${spacing} needs more than ${grouped(MAX_CLOUD_POINTS)} points, which is the limit`,
    );
  }
  return count;
}
