import type { Job } from '../../../core/job.ts';
import { areaVector, type Surface } from '../../../geometry/distance/closest-point.ts';
import { DisjointSets } from '../../../geometry/topology/disjoint-sets.ts';
import { NONE } from '../../../geometry/topology/surface.ts';
import { nextCorner } from '../../../geometry/topology/triangles.ts';
import { vectorAt } from '../../../geometry/vector.ts';
import { type Border, borderLoopsOf, movedBorder } from './border.ts';
import { type Caps, spanBorder } from './span-border.ts';
import { fanOf, spanLoop } from './span-loop.ts';

/** Triangles on a rim's own corners that are this much larger than its swept cap span something else than the hole. */
const MAX_GROWTH = 1.2;

/**
 * Caps that are fit to stay in a mesh. Swept caps fold over themselves and have triangles of no area, which a grid never
 * sees, so a hole that closed on its own gets the triangles of its rim instead.
 */
export async function tidyCaps(job: Job, surface: Surface, given: Border, diagonal: number): Promise<Caps> {
  const caps = await spanBorder(job, surface, given, diagonal);
  const { points, sources, indices } = caps;
  const copies = new Int32Array(surface.positions.length / 3).fill(NONE);
  for (const [copy, vertex] of sources.entries()) copies[vertex] = copy;
  const border = movedBorder(given, copies, sources.length);
  const { values } = border;
  const [rims, patches] = [new DisjointSets(sources.length), new DisjointSets(points.length / 3)];
  for (let at = 0; at < 3 * border.count; at += 3)
    for (const sets of [rims, patches]) sets.join(values[at], values[at + 1]);
  for (let at = 0; at < indices.length; at++) patches.join(indices[at], indices[at - (at % 3)]);
  // A patch is named by its lowest point, which is on a rim.
  const isKept = new Uint8Array(points.length / 3);
  for (let at = 0; at < 3 * border.count; at += 3) {
    const patch = patches.find(values[at]);
    if (values[at + 2] > 1 || rims.find(values[at]) !== patch) isKept[patch] = 1;
  }

  // No cap may use an edge that the surface or another cap has.
  const keyOf = (from: number, to: number): number => Math.min(from, to) * sources.length + Math.max(from, to);
  const taken = new Set<number>();
  for (let side = 0; side < surface.indices.length; side++) {
    const [from, to] = [copies[surface.indices[side]], copies[surface.indices[nextCorner(side)]]];
    if (from !== NONE && to !== NONE) taken.add(keyOf(from, to));
  }
  const spanned: number[] = [];
  for (const edges of borderLoopsOf(border, sources.length)) {
    const loop = edges.map((edge) => values[3 * edge]);
    if (isKept[patches.find(loop[0])]) continue;
    const corners = loop.map((point) => vectorAt(points, point));
    const triangles = spanLoop(corners, (from, to) => taken.has(keyOf(loop[from], loop[to]))) ?? fanOf(loop.length);
    for (const triangle of triangles) {
      const [a, b, c] = triangle.map((place) => loop[place]);
      spanned.push(a, b, c);
      taken.add(keyOf(a, b)).add(keyOf(b, c)).add(keyOf(c, a));
    }
  }
  const areasOf = (corners: Uint32Array): Float64Array => {
    const [areas, normal] = [new Float64Array(isKept.length), new Float64Array(3)];
    const patch = { positions: points, indices: corners };
    for (let at = 0; at < corners.length; at += 3)
      areas[patches.find(corners[at])] += areaVector(patch, at / 3, normal);
    return areas;
  };
  const tidy = Uint32Array.from(spanned);
  const [before, after] = [areasOf(indices), areasOf(tidy)];
  const isSwept = (point: number): boolean => {
    const patch = patches.find(point);
    return isKept[patch] === 1 || after[patch] > MAX_GROWTH * before[patch];
  };
  return {
    ...caps,
    indices: Uint32Array.from([...indices.filter(isSwept), ...tidy.filter((point) => !isSwept(point))]),
  };
}
