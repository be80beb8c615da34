import type { Job } from '../../core/job.ts';
import { TripleList } from '../../core/triple-list.ts';
import { areaVector } from '../distance/closest-point.ts';
import { inBatches } from './batches.ts';
import { DisjointSets } from './disjoint-sets.ts';
import { type Surface, twinOf } from './surface.ts';
import { triangleOf } from './triangles.ts';

const STAGE = 'Orienting';

/**
 * 1 for each triangle that faces against most of the area that it is joined to. Neighbours that already agree are
 * joined first, so that one twisted edge in a scan cannot turn all that lies behind it.
 */
export async function facesToTurn(job: Job, surface: Surface): Promise<Uint8Array> {
  const { mesh, points } = surface;
  const turns = new Uint8Array(points.length / 3);
  const forEachPair = (isAgreeing: boolean, visit: (one: number, other: number) => void): Promise<void> =>
    inBatches(job, STAGE, points.length, (first, end) => {
      for (let side = first; side < end; side++) {
        const twin = twinOf(surface, side);
        if (twin > side && (points[twin] !== points[side]) === isAgreeing) visit(triangleOf(side), triangleOf(twin));
      }
    });
  const clashes: number[] = [];
  await forEachPair(false, (one, other) => clashes.push(one, other));
  if (clashes.length === 0) return turns;

  const patches = new DisjointSets(turns.length);
  await forEachPair(true, (one, other) => patches.join(one, other));
  // Member 2p is the front of patch p, and 2p + 1 its back.
  const sides = new DisjointSets(2 * turns.length);
  for (let at = 0; at < clashes.length; at += 2) {
    const [one, other] = [2 * patches.find(clashes[at]), 2 * patches.find(clashes[at + 1])];
    if (sides.find(one) === sides.find(other)) continue;
    sides.join(one, other + 1);
    sides.join(one + 1, other);
  }
  const areas = new Float64Array(2 * turns.length);
  const normal = new Float64Array(3);
  await inBatches(job, STAGE, turns.length, (first, end) => {
    for (let triangle = first; triangle < end; triangle++)
      areas[sides.find(2 * patches.find(triangle))] += areaVector(mesh, triangle, normal);
  });
  for (let triangle = 0; triangle < turns.length; triangle++) {
    // A sheet's two sides are named by its lowest patch, so they differ in the last bit alone.
    const front = sides.find(2 * patches.find(triangle));
    turns[triangle] = Number(areas[front ^ 1] > areas[front] || (areas[front ^ 1] === areas[front] && front % 2 === 1));
  }
  return turns;
}

/** The triangles with an edge between two of `openVertices`. Every border edge and every clash is among theirs. */
export function trianglesOnOpenEdges(points: Uint32Array, balances: Int32Array): Uint32Array {
  const kept = new TripleList(Uint32Array);
  for (let at = 0; at < points.length; at += 3) {
    const open = +(balances[points[at]] !== 0) + +(balances[points[at + 1]] !== 0) + +(balances[points[at + 2]] !== 0);
    if (open >= 2) kept.push(points[at], points[at + 1], points[at + 2]);
  }
  return kept.toArray();
}

/** Whether two neighbours face opposite ways. */
export function hasClash(surface: Surface): boolean {
  const { points } = surface;
  for (let side = 0; side < points.length; side++) {
    const twin = twinOf(surface, side);
    if (twin > side && points[twin] === points[side]) return true;
  }
  return false;
}
