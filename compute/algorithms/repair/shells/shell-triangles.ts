import type { Job } from '../../../core/job.ts';
import { gatherWords } from '../../../geometry/reorder.ts';
import { inBatches } from '../../../geometry/topology/batches.ts';
import { DisjointSets, membersOf } from '../../../geometry/topology/disjoint-sets.ts';
import { type Connectivity, standsForEdge, twinOf } from '../../../geometry/topology/surface.ts';
import { triangleOf } from '../../../geometry/topology/triangles.ts';

/** For each triangle, the first of its sheet: the triangles that are joined through edges of exactly two. */
export async function sheetsOf(job: Job, surface: Pick<Connectivity, 'nextOnEdge'>): Promise<Uint32Array> {
  const sets = new DisjointSets(surface.nextOnEdge.length / 3);
  await inBatches(job, 'Finding parts', surface.nextOnEdge.length, (first, end) => {
    for (let side = first; side < end; side++) {
      const twin = twinOf(surface, side);
      if (twin > side) sets.join(triangleOf(side), triangleOf(twin));
    }
  });
  return sets.roots();
}

/**
 * The triangles of each set of sheets that close one another, once those in `turns` are turned. Where bodies touch, a
 * sheet may end on an edge of four triangles, and alone it says nothing of which side is in. A sheet that is closed by
 * itself stays apart. Each list in `linked` names triangles whose sheets belong together for another reason.
 */
export function joinedSheets(
  surface: Connectivity,
  sheetOf: Uint32Array,
  turns?: Uint8Array,
  linked: number[][] = [],
): Uint32Array[] {
  const { points, nextOnEdge } = surface;
  const sets = new DisjointSets(sheetOf.length);
  for (const triangles of linked) for (const triangle of triangles) sets.join(sheetOf[triangles[0]], sheetOf[triangle]);
  for (let edge = 0; edge < points.length; edge++) {
    if (nextOnEdge[nextOnEdge[edge]] === edge || !standsForEdge(surface, edge)) continue;
    const balances = new Map<number, number>();
    let [side, total] = [edge, 0];
    do {
      side = nextOnEdge[side];
      const step = (points[side] === points[edge]) === !turns?.[triangleOf(side)] ? 1 : -1;
      balances.set(sheetOf[triangleOf(side)], (balances.get(sheetOf[triangleOf(side)]) ?? 0) + step);
      total += step;
    } while (side !== edge);
    const open = total === 0 ? [...balances.keys()].filter((sheet) => balances.get(sheet) !== 0) : [];
    for (const sheet of open) sets.join(open[0], sheet);
  }
  return membersOf(gatherWords(sets.roots(), sheetOf));
}
