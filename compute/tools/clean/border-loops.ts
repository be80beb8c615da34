import { NONE, type Surface } from '../../geometry/topology/surface.ts';
import { nextCorner } from '../../geometry/topology/triangles.ts';

/** The sides round each hole, in order. Holes that touch at a point come apart, and borders that do not close are left out. */
export function* borderLoops({ points, nextOnEdge, pointOfVertex }: Surface): Generator<number[]> {
  const firstLeaving = new Int32Array(pointOfVertex.length).fill(NONE);
  const nextLeaving = new Int32Array(points.length);
  for (let side = 0; side < points.length; side++) {
    if (nextOnEdge[side] !== side) continue;
    nextLeaving[side] = firstLeaving[points[side]];
    firstLeaving[points[side]] = side;
  }
  const placeInPath = new Int32Array(pointOfVertex.length).fill(NONE);
  const path: number[] = [];
  const cutPath = (place: number): number[] => {
    const cut = path.splice(place);
    for (const side of cut) placeInPath[points[side]] = NONE;
    return cut;
  };
  for (let start = 0; start < firstLeaving.length; start++) {
    for (let point = start; path.length > 0 || firstLeaving[point] !== NONE; ) {
      const side = firstLeaving[point];
      if (side === NONE) {
        point = points[cutPath(path.length - 1)[0]];
        continue;
      }
      firstLeaving[point] = nextLeaving[side];
      placeInPath[point] = path.push(side) - 1;
      point = points[nextCorner(side)];
      if (placeInPath[point] !== NONE) yield cutPath(placeInPath[point]);
    }
  }
}
