import { NONE } from '../../geometry/topology/surface.ts';
import type { Border } from './border.ts';

/** The edges round each opening, in order. Openings that touch at a point come apart, and paths that do not close are left out. */
export function* loopsOf({ values, count }: Border, pointCount: number): Generator<number[]> {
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
