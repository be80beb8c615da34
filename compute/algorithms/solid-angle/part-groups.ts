// Separate parts are outlined in small groups, and the outlines then united. What a group hides of itself is dropped early.
import type { Job } from '../../core/job.ts';
import { membersOf } from '../../geometry/topology/disjoint-sets.ts';
import { partsOf } from '../../geometry/topology/parts.ts';
import type { Connectivity } from '../../geometry/topology/surface.ts';

const GROUP_TRIANGLES = 256;

export interface PartGroups {
  /** The triangles, group by group. */
  indices: Uint32Array;
  /** Each group's first triangle, and last their count. */
  starts: number[];
}

/** Runs of whole parts. If the triangles are in spatial order, so are the groups and the triangles in each part. */
export async function groupParts(job: Job, surface: Connectivity): Promise<PartGroups> {
  const source = surface.mesh.indices;
  const parts = membersOf((await partsOf(job, surface)).partOfTriangle).sort((a, b) => a[0] - b[0]);
  const indices = new Uint32Array(source.length);
  const starts = [0];
  let count = 0;
  for (const [part, triangles] of parts.entries()) {
    for (let at = 0; at < triangles.length; at++, count++)
      for (let corner = 0; corner < 3; corner++) indices[3 * count + corner] = source[3 * triangles[at] + corner];
    if (count - starts[starts.length - 1] >= GROUP_TRIANGLES || part === parts.length - 1) starts.push(count);
  }
  return { indices, starts };
}

/** The first of `edges` in each group, and last their count. They are in the order of their own triangles. */
export function edgeStarts({ starts }: PartGroups, edges: Int32Array): Int32Array {
  let edge = 0;
  return Int32Array.from(starts, (triangle) => {
    while (4 * edge < edges.length && edges[4 * edge + 2] <= triangle) edge++;
    return edge;
  });
}
