import { buildCloud } from '../../geometry/cloud/build-cloud.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { layoutOfColumns, recordsOfColumns } from '../../geometry/cloud/from-columns.ts';
import type { Mesh, MeshData } from '../../geometry/mesh.ts';
import type { Records } from '../../geometry/records.ts';
import { Spots } from '../../geometry/spots.ts';
import type { ComputeContext } from '../context.ts';
import { columnsAt, loadSurfaceAppearance } from './surface-appearance.ts';
import type { SurfaceWalk } from './surface-walk.ts';
import { CANDIDATES_PER_POINT, thinSamples } from './thin.ts';

/** Fixed, so that the result does not depend on the memory budget. */
const BATCH_POINTS = 32_768;

/**
 * Spreads `total` points evenly over a mesh, with its colours and normals: candidates are laid along a walk of its
 * triangles and thinned batch by batch, so time is linear in the points and memory does not grow with them.
 */
export async function sampleMesh(
  { job, clock }: ComputeContext,
  data: MeshData,
  mesh: Mesh,
  walk: SurfaceWalk,
  total: number,
): Promise<CloudData> {
  const appearance = await clock.time('load', () => loadSurfaceAppearance(job, data, mesh));
  const spots = new Spots(CANDIDATES_PER_POINT * Math.min(total, BATCH_POINTS));

  async function* batches(): AsyncGenerator<Records> {
    for (let first = 0; first < total; first += BATCH_POINTS) {
      await job.advance('Sampling', first / total);
      const count = Math.min(BATCH_POINTS, total - first);
      walk.advance(CANDIDATES_PER_POINT * count, CANDIDATES_PER_POINT * total, spots);
      const picked = thinSamples(spots.positions, count);
      const points = new Float64Array(3 * count);
      for (let point = 0; point < count; point++) {
        for (let axis = 0; axis < 3; axis++)
          points[3 * point + axis] = mesh.origin[axis] + spots.positions[3 * picked[point] + axis];
      }
      yield* recordsOfColumns(points, columnsAt(appearance, spots, picked));
    }
  }
  const layout = layoutOfColumns(columnsAt(appearance, spots, new Uint32Array(0)));
  return clock.time('sample', () => buildCloud(job, layout, batches()));
}
