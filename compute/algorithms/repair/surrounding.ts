import type { Surface } from '../../geometry/distance/closest-point.ts';
import { NONE } from '../../geometry/topology/surface.ts';
import { forEachCrossing } from './line-crossings.ts';

const PROBES = 12;
/** A place within a triangle that no regular mesh lines up with an edge. */
const WEIGHTS = [0.2713, 0.3391, 0.3896] as const;

/**
 * For each sheet, the groups of triangles that hold all of it: from every probe on the sheet, a line meets the group an
 * odd number of times each way. So a group's faces may point any way. `groupOf` gives `NONE` for a triangle to ignore.
 */
export function groupsAround(surface: Surface, sheets: number[][], groupOf: (triangle: number) => number): number[][] {
  const { positions, indices } = surface;
  const probes = new Float64Array(3 * PROBES * sheets.length).map((_, at) => {
    const probe = Math.floor(at / 3);
    const faces = sheets[Math.floor(probe / PROBES)];
    const triangle = faces[Math.floor(((probe % PROBES) * faces.length) / PROBES)];
    return WEIGHTS.reduce((sum, weight, k) => sum + weight * positions[3 * indices[3 * triangle + k] + (at % 3)], 0);
  });
  const parities = sheets.map(() => new Map<number, number>());
  forEachCrossing(surface, probes, (probe, triangle, _, side) => {
    const group = groupOf(triangle);
    if (group === NONE) return;
    const found = parities[Math.floor(probe / PROBES)];
    found.set(group, (found.get(group) ?? 0) ^ (1 << (2 * (probe % PROBES) + Number(side > 0))));
  });
  return parities.map((found) => [...found.keys()].filter((group) => found.get(group) === 4 ** PROBES - 1));
}
