// The polylines, lines, arcs, circles and hatches of a DXF drawing's model space.
import type { Units } from '../../geometry/frame.ts';
import type { Pair } from '../../geometry/raster/raster.ts';
import type { Shapes } from '../curves/outline.ts';
import { INSUNITS } from './units.ts';

const ARC_STEP = Math.PI / 180;
const [CLOSED, MESH, SPLINE_FRAME] = [1, 16 | 64, 16];
const [POLYLINE_PATH, LINE_EDGE, ARC_EDGE] = [2, 1, 2];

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

/** Anticlockwise, from one angle in degrees to the other. */
function arcOf(entity: Entity): Pair[] {
  const [from, to] = [50, 51].map((code) => (numberOf(entity, code) * Math.PI) / 180);
  const sweep = (((to - from) % (2 * Math.PI)) + 2 * Math.PI) % (2 * Math.PI) || 2 * Math.PI;
  return arc([numberOf(entity, 10), numberOf(entity, 20)], numberOf(entity, 40), from, sweep);
}

/** A mirrored shape is kept in a plane that is seen from below. */
function fromAbove(entity: Entity, points: Pair[]): Pair[] {
  return numberOf(entity, 230) < 0 ? points.map(([x, y]) => [-x, y]) : points;
}

/** The runs of an entity's groups that each begin with `code`. */
function partsOf({ type, groups }: Entity, code: number): Entity[] {
  const parts: Entity[] = [];
  for (const group of groups) {
    if (group[0] === code) parts.push({ type, groups: [] });
    parts.at(-1)?.groups.push(group);
  }
  return parts;
}

function addHatch({ rings, lines }: Shapes, hatch: Entity): void {
  for (const whole of partsOf(hatch, 92)) {
    // The hatch's style and seed points follow its last path.
    const end = whole.groups.findIndex(([code]) => code === 75);
    const path = { ...whole, groups: whole.groups.slice(0, end < 0 ? undefined : end) };
    if (numberOf(path, 92) & POLYLINE_PATH) {
      rings.push(fromAbove(hatch, withArcs(cornersOf(path), true)));
      continue;
    }
    for (const edge of partsOf(path, 72)) {
      const [kind, x, y, toX, toY] = [72, 10, 20, 11, 21].map((code) => numberOf(edge, code));
      if (kind === LINE_EDGE)
        lines.push(
          fromAbove(hatch, [
            [x, y],
            [toX, toY],
          ]),
        );
      // A clockwise edge has its angles measured clockwise too.
      if (kind === ARC_EDGE)
        lines.push(
          fromAbove(
            hatch,
            arcOf(edge).map(([atX, atY]) => [atX, numberOf(edge, 73) ? atY : 2 * y - atY]),
          ),
        );
    }
  }
}

export function readDxfShapes(text: string): Shapes {
  const entities = entitiesOf(text);
  const shapes: Shapes = { rings: [], lines: [] };
  const hatches: Entity[] = [];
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
    if (type === 'HATCH') hatches.push(entity);
    const [flags, start]: [number, Pair] = [numberOf(entity, 70), [numberOf(entity, 10), numberOf(entity, 20)]];
    const isClosed = type === 'CIRCLE' || (type.endsWith('POLYLINE') && (flags & CLOSED) > 0);
    let points: Pair[];
    if (type === 'LINE') points = [start, [numberOf(entity, 11), numberOf(entity, 21)]];
    else if (type === 'LWPOLYLINE') points = withArcs(cornersOf(entity), isClosed);
    else if (type === 'POLYLINE' && !(flags & MESH)) points = withArcs(verticesAfter(entities, index), isClosed);
    else if (type === 'CIRCLE') points = arc(start, numberOf(entity, 40), 0, 2 * Math.PI).slice(1);
    else if (type === 'ARC') points = arcOf(entity);
    else continue;
    (isClosed ? shapes.rings : shapes.lines).push(type === 'LINE' ? points : fromAbove(entity, points));
  }
  // GDAL writes a polygon as a hatch alone. In other drawings a hatch repeats the lines round it.
  if (shapes.rings.length + shapes.lines.length === 0) for (const hatch of hatches) addHatch(shapes, hatch);
  return shapes;
}

function verticesAfter(entities: Entity[], index: number): Corner[] {
  const corners: Corner[] = [];
  for (let at = index + 1; entities[at]?.type === 'VERTEX'; at++)
    if (!(numberOf(entities[at], 70) & SPLINE_FRAME)) corners.push(...cornersOf(entities[at]).slice(0, 1));
  return corners;
}
