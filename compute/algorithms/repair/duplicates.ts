import type { Job } from '../../core/job.ts';
import type { Surface } from '../../geometry/topology/surface.ts';
import { withoutTriangles } from '../../geometry/topology/triangles.ts';
import type { Repair } from './repair.ts';
import { surplusFaces } from './repeated-faces.ts';

export async function dropDuplicates(job: Job, surface: Surface): Promise<Repair> {
  const isDropped = await surplusFaces(job, surface);
  const mesh = isDropped ? withoutTriangles(surface.mesh, isDropped) : surface.mesh;
  return { mesh, count: (surface.points.length - mesh.indices.length) / 3 };
}
