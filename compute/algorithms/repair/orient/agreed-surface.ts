import type { Job } from '../../../core/job.ts';
import { TripleList } from '../../../core/triple-list.ts';
import { gatherWords } from '../../../geometry/reorder.ts';
import { openVertices } from '../../../geometry/topology/open-vertices.ts';
import { linked, type WeldedSurface } from '../../../geometry/topology/surface.ts';
import { withoutTriangles } from '../../../geometry/topology/triangles.ts';
import { type Border, borderOf } from '../holes/border.ts';
import { hasRepeatedEdges } from '../repeats/repeated-edges.ts';
import { surplusFaces } from '../repeats/repeated-faces.ts';
import { facesToTurn, hasClash, trianglesOnOpenEdges } from './agree-faces.ts';

export interface AgreedSurface {
  /** The surface without the faces that only repeat others. */
  surface: WeldedSurface;
  /** 1 for each triangle that must turn to agree with its neighbours. */
  turns: Uint8Array;
  /** The edges that are open once those triangles have turned. */
  border: Border;
  /** Whether three or more triangles meet on an edge near the border. */
  hasJunction: boolean;
}

/** Repeats that change a solid's inside leave repeated edges, or a junction on the border, so only then are they sought. */
export async function agreedSurface(job: Job, welded: WeldedSurface): Promise<AgreedSurface> {
  const plain = hasRepeatedEdges(welded) ? undefined : await turnsAndBorder(job, welded);
  if (plain && (plain.border.count === 0 || !plain.hasJunction)) return plain;
  const surface = await withoutSurplus(job, welded);
  return surface === welded && plain ? plain : turnsAndBorder(job, surface);
}

async function withoutSurplus(job: Job, welded: WeldedSurface): Promise<WeldedSurface> {
  const isDropped = await surplusFaces(job, await linked(job, welded));
  if (!isDropped) return welded;
  const mesh = withoutTriangles(welded.mesh, isDropped);
  return { ...welded, mesh, points: gatherWords(welded.pointOfVertex, mesh.indices) };
}

/**
 * Which faces to turn, and the border that is then left. A border edge and a clash between neighbours both have open
 * vertices at their ends, so unless faces clash, only the triangles there need their edges found.
 */
async function turnsAndBorder(job: Job, welded: WeldedSurface): Promise<AgreedSurface> {
  const { mesh, points } = welded;
  const balances = openVertices({ positions: mesh.positions, indices: points });
  const rim = await linked(job, { ...welded, points: trianglesOnOpenEdges(points, balances) });
  const hasJunction = rim.nextOnEdge.some((next, side) => rim.nextOnEdge[next] !== side);
  if (hasClash(rim)) {
    const surface = await linked(job, welded);
    const turns = await facesToTurn(job, surface);
    return { surface: welded, turns, border: borderOf(surface, turns), hasJunction };
  }
  const turns = new Uint8Array(points.length / 3);
  const { values, count } = borderOf(rim, turns);
  // The rim's other edges only lack the triangles that were left out.
  const border = new TripleList(Uint32Array);
  for (let at = 0; at < 3 * count; at += 3)
    if (balances[values[at]] !== 0 && balances[values[at + 1]] !== 0)
      border.push(values[at], values[at + 1], values[at + 2]);
  return { surface: welded, turns, border, hasJunction };
}
