import { seededRandom } from '../core/random.ts';
import { type Axes, WORLD_AXES } from './grid-frame.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3, vec3, vectorAt } from './vector.ts';

const SUPPORT_DIRECTIONS = 48;
const REFINED_STARTS = 3;
const REFINING_STEPS = 240;

/** x, y, z triples. */
type Points = Float32Array | Float64Array;

/** The least and the greatest of some points along each of three axes. */
export class Spans {
  readonly low: Vec3 = [Infinity, Infinity, Infinity];
  readonly high: Vec3 = [-Infinity, -Infinity, -Infinity];
  /** The points at which those are reached: low and high for each axis in turn. */
  readonly ends: Vec3[] = [];

  constructor(private readonly axes: Axes) {}

  add(points: Points): this {
    for (let axis = 0; axis < 3; axis++) this.addAlong(axis, points);
    return this;
  }

  get sides(): Vec3 {
    return subtract(this.high, this.low);
  }

  private addAlong(axis: number, points: Points): void {
    const x = this.axes[axis][0];
    const y = this.axes[axis][1];
    const z = this.axes[axis][2];
    let low = this.low[axis];
    let high = this.high[axis];
    let lowAt = -1;
    let highAt = -1;
    for (let at = 0; at < points.length; at += 3) {
      const along = x * points[at] + y * points[at + 1] + z * points[at + 2];
      if (along < low) {
        low = along;
        lowAt = at;
      }
      if (along > high) {
        high = along;
        highAt = at;
      }
    }
    this.low[axis] = low;
    this.high[axis] = high;
    if (lowAt >= 0) this.ends[2 * axis] = vectorAt(points, lowAt / 3);
    if (highAt >= 0) this.ends[2 * axis + 1] = vectorAt(points, highAt / 3);
  }
}

/**
 * The axes of a box of about the least area round x, y, z triples. It tries the frames of a large double tetrahedron
 * inside them (Larsson and Källberg's DiTO), and refines the best by a random search on their extreme points.
 */
export function tightAxes(points: Points): Axes {
  const a = farthest(points, fromPoint(farthest(points, fromPoint(vectorAt(points, 0)))));
  const b = farthest(points, fromPoint(a));
  const c = farthest(points, (point) => length(cross(subtract(point, a), subtract(b, a))));
  const base = axesOfTriangle(a, b, c);
  if (!base) return WORLD_AXES;
  const spans = new Spans(base).add(points);
  const triangles = [[a, b, c]];
  for (const apex of spans.ends.slice(4)) triangles.push([a, b, apex], [b, c, apex], [c, a, apex]);
  const hull = supportOf(points, base, spans.sides);
  const areaOf = (axes: Axes): number => {
    const [x, y, z] = new Spans(axes).add(hull).sides;
    return x * y + y * z + z * x;
  };
  const byArea = (all: Axes[]): Axes[] =>
    all
      .map((axes) => ({ axes, area: areaOf(axes) }))
      .sort((one, other) => one.area - other.area)
      .map(({ axes }) => axes);
  const starts = triangles
    .flatMap(([p, q, r]) => [axesOfTriangle(p, q, r), axesOfTriangle(q, r, p), axesOfTriangle(r, p, q)])
    .filter((axes) => axes !== undefined);
  const best = byArea(starts).slice(0, REFINED_STARTS);
  return byArea([WORLD_AXES, ...best.map((axes) => refined(axes, areaOf))])[0];
}

function fromPoint(from: Vec3): (point: Vec3) => number {
  return (point) => length(subtract(point, from));
}

function farthest(points: Points, distanceOf: (point: Vec3) => number): Vec3 {
  let [best, most] = [0, -1];
  for (let index = 0; index < points.length / 3; index++) {
    const distance = distanceOf(vectorAt(points, index));
    if (distance > most) [best, most] = [index, distance];
  }
  return vectorAt(points, best);
}

/** Along the first edge, across it, and along the normal. Undefined if the edge has no length. */
function axesOfTriangle(a: Vec3, b: Vec3, c: Vec3): Axes | undefined {
  const edge = subtract(b, a);
  if (!(length(edge) > 0)) return undefined;
  const along = normalize(edge);
  const normal = cross(along, subtract(c, a));
  const isFlat = length(normal) <= 1e-9 * length(edge);
  const up = normalize(isFlat ? cross(along, WORLD_AXES[Math.abs(along[0]) < 0.7 ? 0 : 1]) : normal);
  return [along, cross(up, along), up];
}

/** Extreme points in directions that are even once the shape is stretched to a cube, so a thin shape keeps its sides. */
function supportOf(points: Points, axes: Axes, sides: Vec3): Float64Array {
  const direction = (index: number): Vec3 => {
    const [z, angle] = [(index + 0.5) / SUPPORT_DIRECTIONS, index * Math.PI * (3 - Math.sqrt(5))];
    const even = [Math.sqrt(1 - z * z) * Math.cos(angle), Math.sqrt(1 - z * z) * Math.sin(angle), z];
    return axes.map((axis, at) => scale(axis, even[at] / Math.max(sides[at], 1e-6 * sides[0]))).reduce(add);
  };
  const ends = new Map<string, Vec3>();
  for (let first = 0; first < SUPPORT_DIRECTIONS; first += 3)
    for (const end of new Spans([direction(first), direction(first + 1), direction(first + 2)]).add(points).ends)
      ends.set(end.join(), end);
  return Float64Array.from([...ends.values()].flat());
}

function refined(start: Axes, areaOf: (axes: Axes) => number): Axes {
  const random = seededRandom(1);
  let [axes, area, reach] = [start, areaOf(start), 0.3];
  for (let step = 0; step < REFINING_STEPS; step++) {
    // A box is often held by one face, and can then only improve by a turn about that face's normal.
    const angles = vec3((axis) => (step % 4 === 3 || step % 4 === axis ? reach * (2 * random() - 1) : 0));
    const x = normalize(add(axes[0], subtract(scale(axes[1], angles[2]), scale(axes[2], angles[1]))));
    const roughY = add(axes[1], scale(axes[2], angles[0]));
    const y = normalize(subtract(roughY, scale(x, dot(roughY, x))));
    const tried: Axes = [x, y, cross(x, y)];
    const triedArea = areaOf(tried);
    reach *= triedArea < area ? 1.2 : 0.95;
    if (triedArea < area) [axes, area] = [tried, triedArea];
  }
  return axes;
}
