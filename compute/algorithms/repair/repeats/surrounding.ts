import type { Surface } from '../../../geometry/distance/closest-point.ts';
import { NONE } from '../../../geometry/topology/surface.ts';
import { forEachCrossing, probesOn } from '../shells/line-crossings.ts';

const PROBES = 12;

/**
 * For each sheet, the groups of triangles that hold all of it: from every probe on the sheet, a line meets the group an
 * odd number of times each way. So a group's faces may point any way. `groupOf` gives `NONE` for a triangle to ignore.
 */
export function groupsAround(surface: Surface, sheets: number[][], groupOf: (triangle: number) => number): number[][] {
  const probed = sheets.flatMap((faces) =>
    Array.from({ length: PROBES }, (_, at) => faces[Math.floor((at * faces.length) / PROBES)]),
  );
  const probes = probesOn(surface, probed);
  const parities = sheets.map(() => new Map<number, number>());
  forEachCrossing(surface, probes, (probe, triangle, _, side) => {
    const group = groupOf(triangle);
    if (group === NONE) return;
    const found = parities[Math.floor(probe / PROBES)];
    found.set(group, (found.get(group) ?? 0) ^ (1 << (2 * (probe % PROBES) + Number(side > 0))));
  });
  return parities.map((found) => [...found.keys()].filter((group) => found.get(group) === 4 ** PROBES - 1));
}
