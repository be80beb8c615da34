import type { Job } from '../../core/job.ts';
import { inBatches } from '../../geometry/topology/batches.ts';
import { NONE, type Surface, twinOf } from '../../geometry/topology/surface.ts';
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
