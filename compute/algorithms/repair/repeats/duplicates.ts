import type { Job } from '../../../core/job.ts';
import type { Connectivity } from '../../../geometry/topology/surface.ts';
import { withoutTriangles } from '../../../geometry/topology/triangles.ts';
import type { CleanStep } from '../clean-step.ts';
import { surplusFaces } from './repeated-faces.ts';

export async function dropDuplicates(job: Job, surface: Connectivity): Promise<CleanStep> {
  const isDropped = await surplusFaces(job, surface);
  const mesh = isDropped ? withoutTriangles(surface.mesh, isDropped) : surface.mesh;
  return { mesh, count: (surface.points.length - mesh.indices.length) / 3 };
}
