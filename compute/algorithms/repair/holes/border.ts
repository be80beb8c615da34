import { TripleList } from '../../../core/triple-list.ts';
import { type Connectivity, NONE, standsForEdge } from '../../../geometry/topology/surface.ts';
import { nextCorner, triangleOf } from '../../../geometry/topology/triangles.ts';

/** Directed edges as from, to and a weight above zero. As much weight leaves each vertex as reaches it. */
export type Border = TripleList<Uint32Array>;

/** The edges that more triangles run along one way than the other, once those in `turns` are turned. */
export function borderOf(surface: Connectivity, turns: Uint8Array): Border {
  const { points, nextOnEdge } = surface;
  const border = new TripleList(Uint32Array);
  for (let first = 0; first < points.length; first++) {
    if (!standsForEdge(surface, first)) continue;
    let side = first;
    let weight = 0;
    do {
      weight += (points[side] === points[first]) === (turns[triangleOf(side)] === 0) ? 1 : -1;
      side = nextOnEdge[side];
    } while (side !== first);
    if (weight !== 0) addEdge(border, points[first], points[nextCorner(first)], weight);
  }
  return border;
}

function addEdge(border: Border, from: number, to: number, weight: number): void {
  if (weight > 0) border.push(from, to, weight);
  else if (weight < 0) border.push(to, from, -weight);
}

/** The border after its vertices have moved: edges of no length are gone, and opposite ones have cancelled. */
export function movedBorder({ values, count }: Border, movedTo: Int32Array, vertexCount: number): Border {
  const firstAt = new Int32Array(vertexCount).fill(NONE);
  const [next, lows, highs, weights] = Array.from({ length: 4 }, () => new Int32Array(count));
  for (let edge = 0; edge < count; edge++) {
    const from = movedTo[values[3 * edge]];
    const to = movedTo[values[3 * edge + 1]];
    if (from === to) continue;
    lows[edge] = Math.min(from, to);
    highs[edge] = Math.max(from, to);
    let same = firstAt[lows[edge]];
    while (same !== NONE && highs[same] !== highs[edge]) same = next[same];
    if (same === NONE) {
      next[edge] = firstAt[lows[edge]];
      firstAt[lows[edge]] = edge;
      same = edge;
    }
    weights[same] += from < to ? values[3 * edge + 2] : -values[3 * edge + 2];
  }
  const moved = new TripleList(Uint32Array, count);
  for (let edge = 0; edge < count; edge++) addEdge(moved, lows[edge], highs[edge], weights[edge]);
  return moved;
}

/** The edges round each opening, in order. Openings that touch at a point come apart, and paths that do not close are left out. */
export function* borderLoopsOf({ values, count }: Border, pointCount: number): Generator<number[]> {
  const firstLeaving = new Int32Array(pointCount).fill(NONE);
  const nextLeaving = new Int32Array(count);
  for (let edge = 0; edge < count; edge++) {
    nextLeaving[edge] = firstLeaving[values[3 * edge]];
    firstLeaving[values[3 * edge]] = edge;
  }
  const placeInPath = new Int32Array(pointCount).fill(NONE);
  const path: number[] = [];
  const cutPath = (place: number): number[] => {
    const cut = path.splice(place);
    for (const edge of cut) placeInPath[values[3 * edge]] = NONE;
    return cut;
  };
  for (let start = 0; start < pointCount; start++) {
    for (let point = start; path.length > 0 || firstLeaving[point] !== NONE; ) {
      const edge = firstLeaving[point];
      if (edge === NONE) {
        point = values[3 * cutPath(path.length - 1)[0]];
        continue;
      }
      firstLeaving[point] = nextLeaving[edge];
      placeInPath[point] = path.push(edge) - 1;
      point = values[3 * edge + 1];
      if (placeInPath[point] !== NONE) yield cutPath(placeInPath[point]);
    }
  }
}
