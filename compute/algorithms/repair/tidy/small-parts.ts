import type { Job } from '../../../core/job.ts';
import { partsOf } from '../../../geometry/topology/parts.ts';
import type { Connectivity } from '../../../geometry/topology/surface.ts';
import { withoutTriangles } from '../../../geometry/topology/triangles.ts';
import type { CleanStep } from '../clean-step.ts';

/** Drops the parts with less than `fraction` of the largest one's area. */
export async function dropSmallParts(job: Job, surface: Connectivity, fraction: number): Promise<CleanStep> {
  const { partOfTriangle, areas } = await partsOf(job, surface);
  const least = fraction * areas.reduce((most, area) => Math.max(most, area), 0);
  const isDropped = new Uint8Array(partOfTriangle.length);
  for (let triangle = 0; triangle < isDropped.length; triangle++)
    isDropped[triangle] = Number(areas[partOfTriangle[triangle]] < least);
  return { mesh: withoutTriangles(surface.mesh, isDropped), count: areas.filter((area) => area < least).length };
}
