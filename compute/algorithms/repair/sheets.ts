import type { Job } from '../../core/job.ts';
import { inBatches } from '../../geometry/topology/batches.ts';
import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import { NONE, type Surface, standsForEdge, twinOf } from '../../geometry/topology/surface.ts';
import { triangleOf } from '../../geometry/topology/triangles.ts';

/** A sheet is the triangles that are joined through edges of exactly two, so that each fixes the others' facing. */
export interface Sheets {
  /** All the triangles, sheet by sheet. */
  order: Uint32Array;
  /** Where each sheet starts in `order`, and where the last one ends. */
  starts: Uint32Array;
  /** 1 for a triangle that faces against the first of its sheet. */
  flips: Uint8Array;
}

export async function sheetsOf(job: Job, surface: Surface): Promise<Sheets> {
  const { points } = surface;
  const order = new Uint32Array(points.length / 3);
  const starts = new Uint32Array(order.length + 1);
  const flips = new Uint8Array(order.length);
  const isReached = new Uint8Array(order.length);
  let [reached, sheets, seed] = [0, 0, 0];
  await inBatches(job, 'Orienting', order.length, (first, end) => {
    for (let at = first; at < end; at++) {
      if (at === reached) {
        while (isReached[seed]) seed++;
        starts[sheets++] = at;
        isReached[seed] = 1;
        order[reached++] = seed;
      }
      const triangle = order[at];
      for (let side = 3 * triangle; side < 3 * triangle + 3; side++) {
        const twin = twinOf(surface, side);
        const neighbour = triangleOf(twin);
        if (twin === NONE || isReached[neighbour]) continue;
        isReached[neighbour] = 1;
        flips[neighbour] = flips[triangle] ^ Number(points[twin] === points[side]);
        order[reached++] = neighbour;
      }
    }
  });
  starts[sheets] = order.length;
  return { order, starts: starts.subarray(0, sheets + 1), flips };
}

/**
 * The triangles of each set of sheets that close one another. Where bodies touch, a sheet may end on an edge of four
 * triangles, and alone it says nothing of which side is in. A sheet that is closed by itself stays apart.
 * Each list in `linked` names triangles whose sheets belong together for another reason.
 */
export function joinedSheets(
  surface: Surface,
  { order, starts, flips }: Sheets,
  linked: number[][] = [],
): Uint32Array[] {
  const { points, nextOnEdge } = surface;
  const sheets = Array.from({ length: starts.length - 1 }, (_, sheet) =>
    order.subarray(starts[sheet], starts[sheet + 1]),
  );
  if (sheets.length === 1) return sheets;
  const sheetOf = new Uint32Array(order.length);
  for (const [sheet, triangles] of sheets.entries()) for (const triangle of triangles) sheetOf[triangle] = sheet;
  const sets = new DisjointSets(sheets.length);
  for (const triangles of linked) for (const triangle of triangles) sets.join(sheetOf[triangles[0]], sheetOf[triangle]);
  for (let edge = 0; edge < points.length; edge++) {
    if (nextOnEdge[nextOnEdge[edge]] === edge || !standsForEdge(surface, edge)) continue;
    const balances = new Map<number, number>();
    let [side, total] = [edge, 0];
    do {
      side = nextOnEdge[side];
      const step = (points[side] === points[edge]) === (flips[triangleOf(side)] === 0) ? 1 : -1;
      balances.set(sheetOf[triangleOf(side)], (balances.get(sheetOf[triangleOf(side)]) ?? 0) + step);
      total += step;
    } while (side !== edge);
    const open = total === 0 ? [...balances.keys()].filter((sheet) => balances.get(sheet) !== 0) : [];
    for (const sheet of open) sets.join(open[0], sheet);
  }
  const groups: Uint32Array[][] = sheets.map(() => []);
  for (const [sheet, root] of sets.roots().entries()) groups[root].push(sheets[sheet]);
  return groups
    .filter((group) => group.length > 0)
    .map((group) => (group.length === 1 ? group[0] : Uint32Array.from(group.flatMap((triangles) => [...triangles]))));
}
