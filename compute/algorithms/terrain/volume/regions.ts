// The areas that an outline's rings enclose.
import { InputError } from '../../../core/errors.ts';
import { coordinate } from '../../../core/wording.ts';
import { type Pair, TILE_CELLS, TILE_SIDE } from '../../../geometry/raster/raster.ts';
import { areaOfRing, boxOfRing, type Ring, ringHolds, sidesOf, signedAreaOfRing } from '../../../geometry/ring.ts';

/** A ring, followed by those of its holes. */
export type Polygon = Ring[];

export function areaOfRegion([outer, ...holes]: Polygon): number {
  return holes.reduce((left, hole) => left - areaOfRing(hole), areaOfRing(outer));
}

/** A ring that lies in another is a hole in it. Rings that cross are refused, and a repeated one counts once. */
export function regionsOfRings(given: Ring[]): Polygon[] {
  const distinct = given.map((ring) => sidesOf(ring).flatMap(([a, b]) => (a[0] === b[0] && a[1] === b[1] ? [] : [a])));
  const rings = [...new Map(distinct.map((ring) => [ring.map(String).sort().join(), ring])).values()].filter(
    (ring) => ring.length >= 3,
  );
  checkUncrossed(rings);
  const shapes = rings
    .map((ring) => ({ ring, box: boxOfRing(ring), area: areaOfRing(ring) }))
    .filter(({ area }) => area > 0);
  if (shapes.length === 0)
    throw new InputError('the outline encloses no area: it needs three corners that are not in line');
  const parents = shapes.map(({ ring, box, area }) =>
    shapes
      .filter(
        (other) =>
          other.area > area &&
          [0, 1].every((axis) => other.box[0][axis] <= box[0][axis] && other.box[1][axis] >= box[1][axis]),
      )
      .filter((other) => ringHolds(other.ring, pointJustInside(ring)))
      .sort((a, b) => a.area - b.area),
  );
  const turned = (ring: Ring, sign: number): Ring => (sign * signedAreaOfRing(ring) > 0 ? ring : ring.toReversed());
  return shapes.flatMap((shape, at) => {
    const holes = shapes.filter((_, other) => parents[other][0] === shape);
    return parents[at].length % 2 === 1 ? [] : [[turned(shape.ring, 1), ...holes.map(({ ring }) => turned(ring, -1))]];
  });
}

/** Beside the middle of its longest side, since two rings may share corners and sides. */
function pointJustInside(ring: Ring): Pair {
  const lengthOf = ([a, b]: [Pair, Pair]): number => Math.hypot(b[0] - a[0], b[1] - a[1]);
  const [a, b] = sidesOf(ring).reduce((longest, side) => (lengthOf(side) > lengthOf(longest) ? side : longest));
  const inset = 1e-3 * Math.sign(signedAreaOfRing(ring));
  return [(a[0] + b[0]) / 2 - inset * (b[1] - a[1]), (a[1] + b[1]) / 2 + inset * (b[0] - a[0])];
}

/** Sides that overlap by less than this much of the outline's size only touch, as neighbours' outlines and a last click do. */
const TOUCHING = 2e-3;

function checkUncrossed(rings: Ring[]): void {
  const sides = rings
    .flatMap((ring) => {
      const slack = TOUCHING * Math.sqrt(areaOfRing(ring));
      return sidesOf(ring).map(([a, b]) => ({ a, b, slack, left: Math.min(a[0], b[0]), right: Math.max(a[0], b[0]) }));
    })
    .sort((one, other) => one.left - other.left);
  type Side = (typeof sides)[number];
  const offsetFrom = ({ a, b }: Side, [x, y]: Pair): number =>
    ((b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0])) / Math.hypot(b[0] - a[0], b[1] - a[1]);
  const straddles = (line: Side, { a, b, slack }: Side): boolean => {
    const [from, to] = [offsetFrom(line, a), offsetFrom(line, b)];
    return Math.min(from, to) < -slack && Math.max(from, to) > slack;
  };
  for (const [index, side] of sides.entries()) {
    for (let at = index + 1; at < sides.length && sides[at].left <= side.right; at++) {
      if (!straddles(side, sides[at]) || !straddles(sides[at], side)) continue;
      const [from, to] = [offsetFrom(sides[at], side.a), offsetFrom(sides[at], side.b)];
      const place = side.a.map((start, axis) => coordinate(start + (from / (from - to)) * (side.b[axis] - start)));
      throw new InputError(`the outline crosses itself, or another, at ${place.join(', ')}`);
    }
  }
}

/** The exact fraction of each cell of a tile that a region covers. Its rings are in columns and rows. */
export function coverageOfTile(region: Polygon, left: number, top: number): Float64Array {
  const stride = TILE_SIDE + 2;
  // Each side adds its signed height to all that lies to its right.
  const steps = new Float64Array(stride * TILE_SIDE);
  for (const [a, b] of region.flatMap(sidesOf)) {
    const [x0, y0, x1, y1] = [a[0] - left, a[1] - top, b[0] - left, b[1] - top];
    const [first, last] = [Math.max(0, Math.min(y0, y1)), Math.min(TILE_SIDE, Math.max(y0, y1))];
    for (let row = Math.floor(first); row < last && first < last; row++) {
      const span = [Math.max(first, row), Math.min(last, row + 1)];
      const [from, to] = span.map((y) => x0 + ((y - y0) / (y1 - y0)) * (x1 - x0)).sort((p, q) => p - q);
      const height = Math.sign(y1 - y0) * (span[1] - span[0]);
      for (let x = from; x < TILE_SIDE; ) {
        const end = Math.min(to, Math.max(0, Math.floor(x) + 1));
        const part = to > from ? (height * (end - x)) / (to - from) : height;
        const column = Math.max(0, Math.floor(x));
        const middle = Math.max(0, (x + end) / 2 - column);
        steps[row * stride + column] += part * (1 - middle);
        steps[row * stride + column + 1] += part * middle;
        if (end === to) break;
        x = end;
      }
    }
  }
  const coverage = new Float64Array(TILE_CELLS);
  for (let row = 0; row < TILE_SIDE; row++) {
    for (let column = 0, sum = 0; column < TILE_SIDE; column++) {
      sum += steps[row * stride + column];
      if (Math.abs(sum) > 1e-9) coverage[row * TILE_SIDE + column] = Math.min(1, Math.abs(sum));
    }
  }
  return coverage;
}
