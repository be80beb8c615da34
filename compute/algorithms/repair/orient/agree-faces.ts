import type { Job } from '../../../core/job.ts';
import { TripleList } from '../../../core/triple-list.ts';
import { areaVector } from '../../../geometry/distance/closest-point.ts';
import { inBatches } from '../../../geometry/topology/batches.ts';
import { DisjointSets } from '../../../geometry/topology/disjoint-sets.ts';
import { type Connectivity, twinOf } from '../../../geometry/topology/surface.ts';
import { triangleOf } from '../../../geometry/topology/triangles.ts';
import { Facings } from './facings.ts';

const STAGE = 'Orienting';

/**
 * 1 for each triangle that faces against most of the area that it is joined to. Neighbours that already agree are
 * joined first, so that one twisted edge in a scan cannot turn all that lies behind it.
 */
export async function facesToTurn(job: Job, surface: Connectivity): Promise<Uint8Array> {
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
  const patchOf = patches.roots();
  const facings = new Facings(turns.length);
  for (let at = 0; at < clashes.length; at += 2) facings.join(patchOf[clashes[at]], patchOf[clashes[at + 1]], true);
  const votes = new Float64Array(turns.length);
  const normal = new Float64Array(3);
  await inBatches(job, STAGE, turns.length, (first, end) => {
    for (let triangle = first; triangle < end; triangle++) {
      turns[triangle] = Number(facings.isAgainstSheet(patchOf[triangle]));
      votes[facings.sheetOf(patchOf[triangle])] += (1 - 2 * turns[triangle]) * areaVector(mesh, triangle, normal);
    }
  });
  return turns.map((turn, triangle) => turn ^ Number(votes[facings.sheetOf(patchOf[triangle])] < 0));
}

export function turnTriangle(indices: Uint32Array, triangle: number): void {
  const second = indices[3 * triangle + 1];
  indices[3 * triangle + 1] = indices[3 * triangle + 2];
  indices[3 * triangle + 2] = second;
}

/** The corners with each triangle in `turns` turned over; the same array if there is none. */
export function turnedPoints(points: Uint32Array, turns: Uint8Array): Uint32Array {
  const turned = turns.includes(1) ? points.slice() : points;
  for (let at = turns.indexOf(1); at >= 0; at = turns.indexOf(1, at + 1)) turnTriangle(turned, at);
  return turned;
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
export function hasClash(surface: Connectivity): boolean {
  const { points } = surface;
  for (let side = 0; side < points.length; side++) {
    const twin = twinOf(surface, side);
    if (twin > side && points[twin] === points[side]) return true;
  }
  return false;
}
