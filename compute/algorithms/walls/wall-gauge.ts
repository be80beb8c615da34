import { add, cross, dot, length, normalize, subtract, type Vec3 } from '../../geometry/vector.ts';
import { across, areOpposed, type Chords, pointAlong, windingChange } from './chords.ts';

const MAX_CLIMBS = 8;
/** Normals with a greater cosine than this are taken for one. */
const PARALLEL = 0.9995;
/** A ball grows by at least this much of the way that it moves out of a corner. Less, and it is in a tube. */
const LEAST_GROWTH = 0.3;

/** A chord this many times as long as the first has left the place that is being measured. */
const ESCAPE = 4;

/** A chord through the solid, with the outward normals at its ends. */
interface Span {
  length: number;
  middle: Vec3;
  winding: number;
  normals: [Vec3, Vec3];
  isWall: boolean;
}

/**
 * The thickness of the wall that a point inside a solid belongs to: the shortest chord through it that joins two opposed
 * faces, square to one of them. From a point in an edge or a corner, where there is none, it first climbs along the
 * faces' bisector as a growing ball would, so an edge is as thick as the body behind it. It casts five to twenty rays.
 * `angle` turns the first of them about `normal`, which is that of a face near the point. A wall over `limit`
 * may come out as Infinity, which is quicker.
 */
export function wallThicknessAt(
  chords: Chords,
  point: Vec3,
  winding: number,
  normal: Vec3,
  angle: number,
  limit: number,
): number {
  const spanAt = (from: { middle: Vec3; winding: number }, direction: Vec3, reach = 2 * limit): Span | undefined =>
    spanThrough(chords, from.middle, from.winding, direction, reach);
  const start = { middle: point, winding };
  const first = spanAt(start, normal);
  const spans = [
    first ?? [],
    ...across(normal, angle).map((side) => spanAt(start, side, first && 1.5 * first.length) ?? []),
  ].flat();
  if (spans.length === 0) return Infinity;
  const tried = [normal];
  let wall = first?.isWall ? first : undefined;
  for (const facing of spans.flatMap(({ normals }) => normals)) {
    if (tried.some((other) => Math.abs(dot(other, facing)) > PARALLEL)) continue;
    tried.push(facing);
    const span = spanAt(start, facing, wall?.length);
    if (span?.isWall && !(wall && wall.length <= span.length)) wall = span;
  }

  let span: Span | undefined = spans.reduce((best, one) => (one.length < best.length ? one : best));
  // A much shorter chord between faces at an angle may cross a wire, which the wall that was found only runs along.
  const farther = ESCAPE * span.length;
  if (wall && wall.length < farther) return widest(wall);
  let [longest, before] = [0, span.normals];
  for (let climb = 0; span && climb < MAX_CLIMBS; climb++) {
    if (wall && span.length > farther) return widest(wall);
    longest = Math.max(longest, span.length);
    if (span.isWall) {
      const square = spanAt(span, normalize(subtract(span.normals[1], span.normals[0])));
      // The middle of a long chord may lie in some other, thinner part.
      return Math.max(longest / ESCAPE, widest(square?.isWall && square.length < span.length ? square : span));
    }
    const way = wayOut(span.normals, before);
    if (!way) break;
    before = span.normals;
    span = spanAt(span, way);
  }
  return Math.min(wall?.length ?? Infinity, span ? longest : Infinity);

  /** A chord of a round wire that misses its axis is a little short of its diameter. */
  function widest(found: Span): number {
    if (-dot(...found.normals) > PARALLEL) return found.length;
    const diameter = spanAt(found, normalize(add(...found.normals)), 0.75 * found.length);
    return diameter?.isWall && diameter.length < 1.06 * found.length
      ? Math.max(found.length, diameter.length)
      : found.length;
  }
}

function spanThrough(chords: Chords, point: Vec3, winding: number, direction: Vec3, reach: number): Span | undefined {
  const chord = chords.through(point, winding, direction, reach);
  if (!chord) return undefined;
  const { start, end, crossings } = chord;
  const halfway = (start.distance + end.distance) / 2;
  const normals: Span['normals'] = [chords.normalOf(start.triangle), chords.normalOf(end.triangle)];
  return {
    length: end.distance - start.distance,
    middle: pointAlong(point, direction, halfway),
    winding: winding + windingChange(crossings, 0, halfway),
    normals,
    isWall: areOpposed(...normals),
  };
}

/** The line along which a ball gets clear of two faces, or of three that make a corner. A tube has none. */
function wayOut([a, b]: Span['normals'], earlier: Vec3[]): Vec3 | undefined {
  const c = earlier.find((normal) => dot(normal, a) < PARALLEL && dot(normal, b) < PARALLEL);
  const axis = c && cross(subtract(b, a), subtract(c, a));
  if (!c || !axis || [cross(a, b), cross(b, c), cross(c, a)].some((side) => dot(side, axis) <= 0))
    return normalize(add(a, b));
  return Math.abs(dot(axis, a)) < LEAST_GROWTH * length(axis) ? undefined : normalize(axis);
}
