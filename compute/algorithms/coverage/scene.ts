import type { Job } from '../../core/job.ts';
import { buildCloud } from '../../geometry/cloud/build-cloud.ts';
import { type CloudData, readChunkPositions } from '../../geometry/cloud/cloud.ts';
import { layoutOfColumns, recordsOfColumns } from '../../geometry/cloud/from-columns.ts';
import { sampleSurface } from '../../geometry/distance/surface-samples.ts';
import type { LayerData } from '../../geometry/layer.ts';
import { loadMeshShape } from '../../geometry/mesh.ts';
import type { Records } from '../../geometry/records.ts';
import type { Vec3 } from '../../geometry/vector.ts';

/** An obstacle is sampled as densely as the object, within these fractions of the object's samples. */
const [FEWEST_SAMPLES, MOST_SAMPLES] = [0.02, 4];

export function absolute(positions: Float32Array, origin: Vec3): Float64Array {
  const points = new Float64Array(positions.length);
  for (let at = 0; at < points.length; at++) points[at] = positions[at] + origin[at % 3];
  return points;
}

/** One cloud: first the object's `samples`, which stand for `area`, and then the obstacles. */
export function sceneOf(job: Job, samples: Float64Array, area: number, obstacles: LayerData[]): Promise<CloudData> {
  async function* records(): AsyncGenerator<Records> {
    yield* recordsOfColumns(samples, []);
    for (const obstacle of obstacles) {
      if (obstacle.kind === 'mesh') {
        const mesh = await loadMeshShape(job.store, obstacle);
        const fraction = Math.min(MOST_SAMPLES, Math.max(FEWEST_SAMPLES, sampleSurface(mesh, 0).area / area));
        const { points } = sampleSurface(mesh, Math.ceil((fraction * samples.length) / 3));
        yield* recordsOfColumns(absolute(points, mesh.origin), []);
      } else if (obstacle.kind === 'cloud') {
        for (const chunk of obstacle.chunks)
          yield* recordsOfColumns(absolute(await readChunkPositions(job.store, obstacle, chunk), chunk.origin), []);
      }
    }
  }
  return buildCloud(job, layoutOfColumns([]), records());
}
