import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import { ARC_WORDS, CHANGE, FROM, TO, TURN, type ViewOutline } from './outline.ts';

/** Cracks and wedges narrower than this come from rounding, and join nothing. */
const HAIR = 1e-9;

/** An uncovered stretch of a wedge between two meridians, with its latitudes on each. */
interface Gap {
  id: number;
  start: [number, number];
  end: [number, number];
}

/** The area inside the outer contours: all the sphere but its largest uncovered region. */
export function areaWithHolesFilled(outline: ViewOutline, isCoveredBehind: boolean): number {
  const field = (arc: number, word: number): number => outline.values[ARC_WORDS * arc + word];
  const waiting = Array.from({ length: outline.count }, (_, arc) => arc).sort(
    (a, b) => field(b, FROM) - field(a, FROM),
  );
  const cuts = Float64Array.from([0, 2, 4, 6, TURN, ...waiting.flatMap((arc) => [field(arc, FROM), field(arc, TO)])]);
  cuts.sort();
  const areas: number[] = [];
  const wedges: Gap[][] = [];
  let active: number[] = [];
  for (let cut = 1; cut < cuts.length; cut++) {
    const [from, to] = [cuts[cut - 1], cuts[cut]];
    if (to - from < HAIR) continue;
    while (waiting.length > 0 && field(waiting[waiting.length - 1], FROM) <= from) active.push(waiting.pop() as number);
    active = active.filter((arc) => field(arc, TO) >= to);
    active.sort((a, b) => outline.heightAt(a, (from + to) / 2) - outline.heightAt(b, (from + to) / 2));

    const middle = from | 1;
    const whole = 2 * (Math.atan(to - middle) - Math.atan(from - middle));
    const gaps: Gap[] = [];
    let lower = { start: -Math.PI / 2, end: -Math.PI / 2, area: whole };
    let cover = isCoveredBehind ? 1 : 0;
    const reach = (upper: typeof lower): void => {
      if (cover <= 0) {
        gaps.push({ id: areas.length, start: [lower.start, upper.start], end: [lower.end, upper.end] });
        areas.push(lower.area - upper.area);
      }
      lower = upper;
    };
    for (const arc of active) {
      const [start, end] = [Math.atan(outline.heightAt(arc, from)), Math.atan(outline.heightAt(arc, to))];
      reach({ start, end, area: outline.areaAhead(arc, from, to) });
      cover += field(arc, CHANGE);
    }
    reach({ start: Math.PI / 2, end: Math.PI / 2, area: 0 });
    wedges.push(gaps);
  }
  return 4 * Math.PI - largestRegion(wedges, areas);
}

function largestRegion(wedges: Gap[][], areas: number[]): number {
  const regions = new DisjointSets(areas.length);
  for (const [index, gaps] of wedges.entries()) {
    for (const { id, end } of gaps) {
      for (const next of wedges[(index + 1) % wedges.length]) {
        if (Math.min(end[1], next.start[1]) - Math.max(end[0], next.start[0]) > HAIR) regions.join(id, next.id);
      }
    }
  }
  const totals = new Float64Array(areas.length);
  for (const [id, area] of areas.entries()) totals[regions.find(id)] += area;
  return totals.reduce((most, total) => Math.max(most, total), 0);
}
