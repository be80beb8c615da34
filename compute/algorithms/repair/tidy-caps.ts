import { areaVector } from '../../geometry/distance/closest-point.ts';
import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import { type Vec3, vectorAt } from '../../geometry/vector.ts';
import { type Border, movedBorder } from './border.ts';
import { loopsOf } from './loops.ts';
import { rimOf } from './rim.ts';
import type { Caps } from './span-border.ts';
import { spanFace } from './span-rims.ts';

/** Triangles on a rim's own corners that are this much larger than its swept cap span something else than the hole. */
const MAX_GROWTH = 1.2;

/**
 * Swept caps fold over themselves and have triangles of no area, which a grid never sees but a mesh would keep. A hole
 * that closed on its own gets the triangles of its rim instead.
 */
export function tidyCaps(caps: Caps, given: Border, vertexCount: number): Caps {
  const { points, sources, indices } = caps;
  const copies = new Int32Array(vertexCount);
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

  const spanned: number[] = [];
  for (const edges of loopsOf(border, sources.length)) {
    const loop = edges.map((edge) => values[3 * edge]);
    if (isKept[patches.find(loop[0])]) continue;
    const rim = rimOf(loop.map((point) => vectorAt(points, point)));
    const fan = (): Vec3[] => loop.slice(2).map((_, at) => [at + 2, at + 1, 0]);
    for (const [a, b, c] of (rim.area > 0 && spanFace(rim)) || fan()) spanned.push(loop[a], loop[b], loop[c]);
  }
  const areasOf = (corners: Uint32Array): Float64Array => {
    const [areas, normal] = [new Float64Array(isKept.length), new Float64Array(3)];
    const surface = { positions: points, indices: corners };
    for (let at = 0; at < corners.length; at += 3)
      areas[patches.find(corners[at])] += areaVector(surface, at / 3, normal);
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
