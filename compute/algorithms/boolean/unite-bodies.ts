import type { Job } from '../../core/job.ts';
import { type Bounds, overlap } from '../../geometry/bounds.ts';
import { combine } from './combine.ts';
import { type Polyhedron, stitched } from './solid.ts';

/** Sorts bodies into layers in which no two have bounds that overlap, so that each layer is a solid as it stands. */
export function layersOf(bounds: Bounds[]): number[][] {
  const layers: { members: number[]; open: number[] }[] = [];
  for (const body of [...bounds.keys()].sort((a, b) => bounds[a].min[0] - bounds[b].min[0])) {
    const layer = layers.find((candidate) => {
      candidate.open = candidate.open.filter((other) => bounds[other].max[0] >= bounds[body].min[0]);
      return !candidate.open.some((other) => overlap(bounds[other], bounds[body]));
    });
    if (!layer) layers.push({ members: [body], open: [body] });
    layer?.members.push(body);
    layer?.open.push(body);
  }
  return layers.map(({ members }) => members);
}

/** The union of any number of solids, taken in halves so that each takes part in few operations. */
export async function uniteAll(job: Job, solids: Polyhedron[]): Promise<Polyhedron> {
  if (solids.length < 2) return solids[0] ?? stitched([]);
  const half = solids.length >> 1;
  return combine(job, await uniteAll(job, solids.slice(0, half)), await uniteAll(job, solids.slice(half)), 'union');
}
