import type { Job } from '../../core/job.ts';
import { TripleList } from '../../core/triple-list.ts';
import { facesToTurn, hasClash, trianglesOnOpenEdges } from '../../geometry/topology/agree-faces.ts';
import { openVertices } from '../../geometry/topology/open-vertices.ts';
import { linked, type WeldedSurface } from '../../geometry/topology/surface.ts';
import { type Border, borderOf } from './border.ts';

/**
 * Which faces to turn, and the border that is then left. A border edge and a clash between neighbours both have open
 * vertices at their ends, so unless faces clash, only the triangles there need their edges found.
 */
export async function turnsAndBorder(job: Job, welded: WeldedSurface): Promise<{ turns: Uint8Array; border: Border }> {
  const { mesh, points } = welded;
  const balances = openVertices({ positions: mesh.positions, indices: points });
  const rim = await linked(job, { ...welded, points: trianglesOnOpenEdges(points, balances) });
  if (hasClash(rim)) {
    const surface = await linked(job, welded);
    const turns = await facesToTurn(job, surface);
    return { turns, border: borderOf(surface, turns) };
  }
  const turns = new Uint8Array(points.length / 3);
  const { values, count } = borderOf(rim, turns);
  // The rim's other edges only lack the triangles that were left out.
  const border = new TripleList(Uint32Array);
  for (let at = 0; at < 3 * count; at += 3)
    if (balances[values[at]] !== 0 && balances[values[at + 1]] !== 0)
      border.push(values[at], values[at + 1], values[at + 2]);
  return { turns, border };
}
