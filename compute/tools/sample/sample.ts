import { columnsAt, loadSurfaceAppearance } from '../../algorithms/sampling/surface-appearance.ts';
import { SurfaceWalk } from '../../algorithms/sampling/surface-walk.ts';
import { CANDIDATES_PER_POINT, thin } from '../../algorithms/sampling/thin.ts';
import { InputError } from '../../core/errors.ts';
import { grouped } from '../../core/wording.ts';
import { buildCloud } from '../../geometry/cloud/build-cloud.ts';
import { MAX_CLOUD_POINTS } from '../../geometry/cloud/cloud.ts';
import { layoutOfColumns, recordsOfColumns } from '../../geometry/cloud/from-columns.ts';
import { loadMeshShape } from '../../geometry/mesh.ts';
import type { Records } from '../../geometry/records.ts';
import { Spots } from '../../geometry/spots.ts';
import type { ParametersOf, ToolFunction } from '../define-tool.ts';
import type { sample } from './declaration.ts';

/** Fixed, so that the result does not depend on the memory budget. */
const BATCH_POINTS = 32_768;

export const run: ToolFunction<typeof sample> = async ({ job, clock }, inputs, parameters) => {
  const data = inputs.mesh;
  await job.advance('Measuring', 0);
  const mesh = await clock.time('load', () => loadMeshShape(job.store, data));
  const walk = await clock.time('measure', () => new SurfaceWalk(mesh));
  const total = pointCount(walk.area, parameters);
  const appearance = await clock.time('load', () => loadSurfaceAppearance(job, data, mesh));
  const spots = new Spots(CANDIDATES_PER_POINT * Math.min(total, BATCH_POINTS));

  async function* batches(): AsyncGenerator<Records> {
    for (let first = 0; first < total; first += BATCH_POINTS) {
      await job.advance('Sampling', first / total);
      const count = Math.min(BATCH_POINTS, total - first);
      walk.advance(CANDIDATES_PER_POINT * count, CANDIDATES_PER_POINT * total, spots);
      const picked = thin(spots.positions, count);
      const points = new Float64Array(3 * count);
      for (let point = 0; point < count; point++) {
        for (let axis = 0; axis < 3; axis++)
          points[3 * point + axis] = mesh.origin[axis] + spots.positions[3 * picked[point] + axis];
      }
      yield* recordsOfColumns(points, columnsAt(appearance, spots, picked));
    }
  }
  const layout = layoutOfColumns(columnsAt(appearance, spots, new Uint32Array(0)));
  const cloud = await clock.time('sample', () => buildCloud(job, layout, batches()));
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
