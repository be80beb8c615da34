// The polylines, lines, arcs and circles of a DXF drawing's model space.
import type { Units } from '../../geometry/frame.ts';
import type { Pair } from '../../geometry/raster/raster.ts';
import type { Shapes } from '../curves/outline.ts';
import { INSUNITS } from './units.ts';

const ARC_STEP = Math.PI / 180;
const [CLOSED, MESH, SPLINE_FRAME] = [1, 16 | 64, 16];

interface Entity {
  type: string;
  groups: [code: number, value: string][];
}

/** `bulge` is the tangent of a quarter of the arc that leads to the next corner. */
interface Corner {
  at: Pair;
  bulge: number;
}

function entitiesOf(text: string): Entity[] {
  const lines = text.split(/\r\n|\r|\n/);
  const entities: Entity[] = [];
  for (let at = 0; at + 1 < lines.length; at += 2) {
    const [code, value] = [Number(lines[at]), lines[at + 1].trim()];
    if (code === 0) entities.push({ type: value, groups: [] });
    else entities.at(-1)?.groups.push([code, value]);
  }
  return entities;
}

function numberOf({ groups }: Entity, wanted: number): number {
  return Number(groups.find(([code]) => code === wanted)?.[1] ?? 0);
}

function cornersOf({ groups }: Entity): Corner[] {
  const corners: Corner[] = [];
  for (const [code, value] of groups) {
    const last = corners.at(-1);
    if (code === 10) corners.push({ at: [Number(value), Number.NaN], bulge: 0 });
    else if (last && code === 20) last.at[1] = Number(value);
    else if (last && code === 42) last.bulge = Number(value);
  }
  return corners;
}

/** With both its ends. */
function arc([x, y]: Pair, radius: number, start: number, sweep: number): Pair[] {
  const steps = Math.ceil(Math.abs(sweep) / ARC_STEP);
  return Array.from({ length: steps + 1 }, (_, step) => {
    const angle = start + (sweep * step) / steps;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
}

function withArcs(corners: Corner[], isClosed: boolean): Pair[] {
  return corners.flatMap(({ at: [x, y], bulge }, index): Pair[] => {
    const next = corners[index + 1] ?? (isClosed && corners[0]);
    if (!next || !bulge) return [[x, y]];
    const [dx, dy, aside] = [next.at[0] - x, next.at[1] - y, (1 / bulge - bulge) / 4];
    const [toX, toY] = [dx / 2 - aside * dy, dy / 2 + aside * dx];
    const points = arc([x + toX, y + toY], Math.hypot(toX, toY), Math.atan2(-toY, -toX), 4 * Math.atan(bulge));
    return [[x, y], ...points.slice(1, -1)];
  });
}

export function readDxfShapes(text: string): Shapes {
  const entities = entitiesOf(text);
  const shapes: Shapes = { rings: [], lines: [] };
  let section = '';
  for (const [index, entity] of entities.entries()) {
    const { type, groups } = entity;
    if (type === 'SECTION') section = groups[0]?.[1];
    const unitAt = section === 'HEADER' ? groups.findIndex(([, name]) => name === '$INSUNITS') : -1;
    if (unitAt >= 0)
      shapes.units = (Object.keys(INSUNITS) as Units[]).find(
        (units) => INSUNITS[units] === Number(groups[unitAt + 1]?.[1]),
      );
    const isOnPaper = numberOf(entity, 67) === 1;
    if (section !== 'ENTITIES' || isOnPaper) continue;
    const [flags, start]: [number, Pair] = [numberOf(entity, 70), [numberOf(entity, 10), numberOf(entity, 20)]];
    const isClosed = type === 'CIRCLE' || (type.endsWith('POLYLINE') && (flags & CLOSED) > 0);
    let points: Pair[];
    if (type === 'LINE') points = [start, [numberOf(entity, 11), numberOf(entity, 21)]];
    else if (type === 'LWPOLYLINE') points = withArcs(cornersOf(entity), isClosed);
    else if (type === 'POLYLINE' && !(flags & MESH)) points = withArcs(verticesAfter(entities, index), isClosed);
    else if (type === 'CIRCLE') points = arc(start, numberOf(entity, 40), 0, 2 * Math.PI).slice(1);
    else if (type === 'ARC') {
      const [from, to] = [50, 51].map((code) => (numberOf(entity, code) * Math.PI) / 180);
      points = arc(
        start,
        numberOf(entity, 40),
        from,
        (((to - from) % (2 * Math.PI)) + 2 * Math.PI) % (2 * Math.PI) || 2 * Math.PI,
      );
    } else continue;
    // A mirrored shape is kept in a plane that is seen from below.
    const isMirrored = type !== 'LINE' && numberOf(entity, 230) < 0;
    (isClosed ? shapes.rings : shapes.lines).push(isMirrored ? points.map(([x, y]) => [-x, y]) : points);
  }
  return shapes;
}

function verticesAfter(entities: Entity[], index: number): Corner[] {
  const corners: Corner[] = [];
  for (let at = index + 1; entities[at]?.type === 'VERTEX'; at++)
    if (!(numberOf(entities[at], 70) & SPLINE_FRAME)) corners.push(...cornersOf(entities[at]).slice(0, 1));
  return corners;
}
