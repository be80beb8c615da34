import type { Job } from '../../core/job.ts';
import { buildCloud } from '../../geometry/cloud/build-cloud.ts';
import { type CloudData, readChunkPositions } from '../../geometry/cloud/cloud.ts';
import { layoutOfColumns, recordsOfColumns } from '../../geometry/cloud/from-columns.ts';
import { sampleSurface } from '../../geometry/distance/surface-samples.ts';
import { joinMeshes } from '../../geometry/join-meshes.ts';
import type { LayerData } from '../../geometry/layer.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import type { Records } from '../../geometry/records.ts';
import type { Vec3 } from '../../geometry/vector.ts';

/** An obstacle is sampled as densely as the object, within these fractions of the object's samples. */
const [FEWEST_SAMPLES, MOST_SAMPLES] = [0.02, 4];

export function absolute(positions: Float32Array, origin: Vec3): Float64Array {
  const points = new Float64Array(positions.length);
  for (let at = 0; at < points.length; at++) points[at] = positions[at] + origin[at % 3];
  return points;
}

/** What visibility works on. The cloud starts with the object's samples. */
export interface CoverageScene {
  cloud: CloudData;
  occluder?: MeshData;
}

/** The `samples` stand for `area`. */
export async function sceneOf(
  job: Job,
  object: MeshData,
  samples: Float64Array,
  area: number,
  obstacles: LayerData[],
): Promise<CoverageScene> {
  const meshes = obstacles.filter((obstacle) => obstacle.kind === 'mesh');
  if (meshes.length < obstacles.length) return { cloud: await sampledScene(job, samples, area, obstacles) };
  const shapes = [object, ...meshes].map((mesh) => ({
    ...mesh,
    attributes: [],
    materials: undefined,
    triangleMaterials: undefined,
  }));
  const occluder = meshes.length > 0 ? await joinMeshes(job, shapes) : object;
  return { cloud: await sampledScene(job, samples, area, []), occluder };
}

/** Triangles and surfels cannot share a z-buffer, so with a cloud among the obstacles the meshes become points too. */
function sampledScene(job: Job, samples: Float64Array, area: number, obstacles: LayerData[]): Promise<CloudData> {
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
