import { normalOn } from '../../geometry/topology/triangles.ts';
import { length, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';

/** Every way to span a flat hole has the same area, so a small charge for long edges picks the best shapes. */
const EDGE_CHARGE = 0.001;

export interface Span {
  /** Places in the loop. Each triangle runs against the loop's direction. */
  triangles: Vec3[];
  area: number;
}

/**
 * The triangles of least area that span a loop of points (Barequet and Sharir), with none degenerate and no
 * edge that is `isTaken`. Undefined if there are no such triangles.
 */
export function spanLoop(
  positions: Float32Array,
  loop: number[],
  isTaken: (from: number, to: number) => boolean,
): Span | undefined {
  const size = loop.length;
  const areaOn = (i: number, j: number, k: number): number =>
    length(normalOn(positions, loop[i], loop[j], loop[k])) / 2;
  const costs = new Float64Array(size * size);
  const apexes = new Uint16Array(size * size);
  for (let gap = 2; gap < size; gap++) {
    for (let from = 0, to = gap; to < size; from++, to++) {
      let least = Infinity;
      const isAllowed = gap === size - 1 || !isTaken(from, to);
      for (let apex = from + 1; isAllowed && apex < to; apex++) {
        const cost = costs[from * size + apex] + costs[apex * size + to] + (areaOn(from, apex, to) || Infinity);
        if (cost >= least) continue;
        least = cost;
        apexes[from * size + to] = apex;
      }
      const edge = length(subtract(vectorAt(positions, loop[from]), vectorAt(positions, loop[to])));
      costs[from * size + to] = least + EDGE_CHARGE * edge ** 2;
    }
  }
  if (costs[size - 1] === Infinity) return undefined;

  const between = (from: number, to: number): Vec3[] => {
    const apex = apexes[from * size + to];
    return to - from < 2 ? [] : [[to, apex, from], ...between(from, apex), ...between(apex, to)];
  };
  const triangles = between(0, size - 1);
  return { triangles, area: triangles.reduce((sum, triangle) => sum + areaOn(...triangle), 0) };
}
