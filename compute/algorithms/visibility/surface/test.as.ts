// `testPoints` of grid.wgsl, with the `answerOf` of surfels.wgsl and of triangles.wgsl, which say what they do.
import { add, div, dot3, highs, lows, mad, mul, splat, sub, where } from '../../../parallel/lanes.as.ts';
import { ARRAY, columnOf, packBits, STAGED } from '../blocks.as.ts';
import { surfelAt } from '../surfels/surfel.as.ts';
import { cells, column, elements, mask, positions, scratch } from '../workspace.as.ts';
import { currentGrid } from './grid.as.ts';
import {
  ANSWERS,
  bytesTo,
  DEPTHS,
  DRAWN,
  FIRST_FREE,
  fromEye,
  land,
  OFFSETS,
  PER_DEPTHS,
  PLACES,
} from './landing.as.ts';
import {
  CREASE_CELLS,
  EDGE_SLOPE,
  FLAT_COSINE,
  MAX_SLANT,
  MAX_SLOPE,
  OTHER_SLANT,
  OTHER_SLOPE,
  POINT_RADII,
  RIM_CELLS,
  ROUNDING,
} from './tolerances.ts';

/** From one mask to the next. */
const MASK_BYTES = 8192;

// More arrays between the stages.
/** Three: the normal of each point's surfel, turned away from the eye. */
const NORMALS: usize = FIRST_FREE;
/** From the eye to that surfel's plane. */
const DISTANCES: usize = FIRST_FREE + 3 * ARRAY;
const SIZES: usize = FIRST_FREE + 4 * ARRAY;
const ARE_FACED: usize = FIRST_FREE + 5 * ARRAY;
/** The tolerance over the depth. */
const LIFTS: usize = FIRST_FREE + 6 * ARRAY;
const STEEPNESSES: usize = FIRST_FREE + 7 * ARRAY;
/** Three: whether a depth edge is near, midway and far. */
const EDGES: usize = NORMALS;

export function testOnSurfels(first: i32, count: i32, withClearance: bool): void {
  for (let start = first; start < first + count; start += STAGED) {
    const staged = min(STAGED, first + count - start);
    const end = scratch + 4 * staged;
    findPlanes(column + 2 * start, end);
    sinkToPlanes(positions + 12 * start, end);
    land(start, staged);
    hideBeforePlanes(end);
    hidePastReach(end);
    record(start, staged, withClearance);
  }
}

export function testOnTriangles(first: i32, count: i32, withClearance: bool): void {
  for (let start = first; start < first + count; start += STAGED) {
    const staged = min(STAGED, first + count - start);
    const end = scratch + 4 * staged;
    for (let at = scratch, points = positions + 12 * start; at < end; at += 16, points += 48) {
      v128.store(at, inline.always(fromEye(currentGrid(), points, 0)), OFFSETS);
      v128.store(at, inline.always(fromEye(currentGrid(), points, 1)), OFFSETS + ARRAY);
      v128.store(at, inline.always(fromEye(currentGrid(), points, 2)), OFFSETS + 2 * ARRAY);
    }
    land(start, staged);
    hideBehindMesh(end);
    record(start, staged, withClearance);
  }
}

function findPlanes(surfelOf: usize, end: usize): void {
  const eye = currentGrid().eye;
  const surfels = elements;
  let at = scratch;
  do {
    const a = changetype<usize>(surfelAt(surfels, load<u16>(surfelOf)));
    const b = changetype<usize>(surfelAt(surfels, load<u16>(surfelOf, 2)));
    const c = changetype<usize>(surfelAt(surfels, load<u16>(surfelOf, 4)));
    const d = changetype<usize>(surfelAt(surfels, load<u16>(surfelOf, 6)));
    const planeA = v128.load(a);
    const planeB = v128.load(b);
    const planeC = v128.load(c);
    const planeD = v128.load(d);
    const nx = inline.always(columnOf(planeA, planeB, planeC, planeD, 0));
    const ny = inline.always(columnOf(planeA, planeB, planeC, planeD, 1));
    const nz = inline.always(columnOf(planeA, planeB, planeC, planeD, 2));
    const signed = sub(inline.always(columnOf(planeA, planeB, planeC, planeD, 3)), eye.dots(nx, ny, nz));
    const sizes = inline.always(columnOf(v128.load(a, 16), v128.load(b, 16), v128.load(c, 16), v128.load(d, 16), 3));
    const isHollow = f32x4.lt(signed, splat(0));
    const flip = i32x4.shl(isHollow, 31);
    v128.store(at, v128.xor(nx, flip), NORMALS);
    v128.store(at, v128.xor(ny, flip), NORMALS + ARRAY);
    v128.store(at, v128.xor(nz, flip), NORMALS + 2 * ARRAY);
    v128.store(at, v128.xor(signed, flip), DISTANCES);
    // From the other side, the hollow cosine counts as none.
    v128.store(at, v128.andnot(sizes, v128.andnot(i32x4.splat(7 << 5), isHollow)), SIZES);
    surfelOf += 8;
    at += 16;
  } while (at < end);
}

function sinkToPlanes(points: usize, end: usize): void {
  const view = currentGrid();
  let at = scratch;
  do {
    const x = inline.always(fromEye(view, points, 0));
    const y = inline.always(fromEye(view, points, 1));
    const z = inline.always(fromEye(view, points, 2));
    const nx = v128.load(at, NORMALS);
    const ny = v128.load(at, NORMALS + ARRAY);
    const nz = v128.load(at, NORMALS + 2 * ARRAY);
    const distance = v128.load(at, DISTANCES);
    const sizes = v128.load(at, SIZES);
    const sink = sub(distance, dot3(nx, ny, nz, x, y, z));
    const cosineBits = i32x4.max_s(
      i32x4.shl(v128.and(sizes, i32x4.splat(31)), 2),
      v128.and(sizes, i32x4.splat(7 << 5)),
    );
    const cosine = mul(f32x4.convert_i32x4_s(cosineBits), splat(1.0 / 512));
    v128.store(at, f32x4.ge(mul(distance, distance), mul(mul(cosine, cosine), dot3(x, y, z, x, y, z))), ARE_FACED);
    v128.store(at, mad(sink, nx, x), OFFSETS);
    v128.store(at, mad(sink, ny, y), OFFSETS + ARRAY);
    v128.store(at, mad(sink, nz, z), OFFSETS + 2 * ARRAY);
    points += 48;
    at += 16;
  } while (at < end);
}

function hideBeforePlanes(end: usize): void {
  const view = currentGrid();
  const rim = splat(1 - f32(RIM_CELLS) * view.step);
  let at = scratch;
  do {
    const nx = v128.load(at, NORMALS);
    const ny = v128.load(at, NORMALS + ARRAY);
    const nz = v128.load(at, NORMALS + 2 * ARRAY);
    const perColumn = view.perColumn.dots(nx, ny, nz);
    const perRow = view.perRow.dots(nx, ny, nz);
    const along = mad(perRow, f32x4.floor(v128.load(at, PLACES + ARRAY)), view.firstRay.dots(nx, ny, nz));
    const own = mad(perColumn, f32x4.floor(v128.load(at, PLACES)), along);
    const perDepth = v128.load(at, PER_DEPTHS);
    const lift = mad(
      i32x4.shl(v128.and(v128.load(at, SIZES), i32x4.splat(0xfff << 8)), 11),
      perDepth,
      splat(f32(ROUNDING)),
    );
    const distance = mul(v128.load(at, DISTANCES), perDepth);
    const clear = sub(mul(distance, rim), mul(lift, lows(splat(1), mul(splat(f32(MAX_SLANT)), distance))));
    const below = add(own, perRow);
    const isInRow = v128.or(
      isBefore(at, clear, own, distance),
      isBefore(at + ARRAY, clear, add(own, perColumn), distance),
    );
    const isInNext = v128.or(
      isBefore(at + 2 * ARRAY, clear, below, distance),
      isBefore(at + 3 * ARRAY, clear, add(below, perColumn), distance),
    );
    v128.store(
      at,
      v128.andnot(v128.and(v128.load(at, ANSWERS), v128.load(at, ARE_FACED)), v128.or(isInRow, isInNext)),
      ANSWERS,
    );
    v128.store(at, lift, LIFTS);
    v128.store(at, distance, DISTANCES);
    v128.store(at, add(f32x4.abs(perColumn), f32x4.abs(perRow)), STEEPNESSES);
    at += 16;
  } while (at < end);
}

function isBefore(at: usize, clear: v128, plane: v128, distance: v128): v128 {
  return f32x4.gt(mul(v128.load(at, DRAWN), clear), highs(plane, distance));
}

function hidePastReach(end: usize): void {
  const view = currentGrid();
  const one = splat(1);
  const pointReach = splat(f32(POINT_RADII) * view.pointRadius * view.step);
  const slopeReach = splat(f32(MAX_SLOPE) * view.step);
  let at = scratch;
  do {
    const a = v128.load(at, DRAWN);
    const b = v128.load(at, DRAWN + ARRAY);
    const c = v128.load(at, DRAWN + 2 * ARRAY);
    const d = v128.load(at, DRAWN + 3 * ARRAY);
    const nearest = highs(highs(a, b), highs(c, d));
    const farthest = lows(lows(a, b), lows(c, d));
    const lift = v128.load(at, LIFTS);
    const normalBits = v128.or(
      v128.load(at, NORMALS),
      v128.or(v128.load(at, NORMALS + ARRAY), v128.load(at, NORMALS + 2 * ARRAY)),
    );
    const reach = where(
      f32x4.eq(normalBits, splat(0)),
      add(lift, pointReach),
      mad(splat(f32(MAX_SLANT)), lift, slopeReach),
    );
    const isFlat = i32x4.lt_s(
      v128.and(v128.load(at, SIZES), i32x4.splat(31)),
      i32x4.splat(i32(ceil(128.0 * FLAT_COSINE))),
    );
    const rise = mul(sub(nearest, farthest), v128.load(at, DISTANCES));
    const isOther = v128.and(isFlat, f32x4.lt(rise, mul(splat(f32(OTHER_SLOPE)), v128.load(at, STEEPNESSES))));
    const isCovered = v128.and(isOther, f32x4.gt(mul(farthest, mad(splat(-f32(OTHER_SLANT)), lift, one)), one));
    const isPastReach = v128.or(isCovered, f32x4.gt(mul(nearest, highs(splat(0.5), sub(one, reach))), one));
    v128.store(at, v128.andnot(v128.load(at, ANSWERS), isPastReach), ANSWERS);
    at += 16;
  } while (at < end);
}

function hideBehindMesh(end: usize): void {
  const view = currentGrid();
  const one = splat(1);
  for (let at = scratch; at < end; at += 16) {
    const a = v128.load(at, DRAWN);
    const b = v128.load(at, DRAWN + ARRAY);
    const c = v128.load(at, DRAWN + 2 * ARRAY);
    const d = v128.load(at, DRAWN + 3 * ARRAY);
    const down = fractionOf(v128.load(at, PLACES + ARRAY));
    const left = mad(sub(c, a), down, a);
    const mesh = mad(sub(mad(sub(d, b), down, b), left), fractionOf(v128.load(at, PLACES)), left);
    const each = div(one, mad(mesh, splat(view.step), splat(1e-20)));
    const slopeX = mul(each, lows(f32x4.abs(sub(b, a)), f32x4.abs(sub(d, c))));
    const slopeY = mul(each, lows(f32x4.abs(sub(c, a)), f32x4.abs(sub(d, b))));
    const slant = lows(splat(f32(MAX_SLANT)), f32x4.sqrt(mad(slopeX, slopeX, mad(slopeY, slopeY, one))));
    const lift = mul(splat(view.deviation), v128.load(at, PER_DEPTHS));
    const reach = mad(lift, slant, splat(f32(CREASE_CELLS) * view.step + f32(ROUNDING)));
    v128.store(
      at,
      v128.and(v128.load(at, ANSWERS), f32x4.le(mul(mesh, highs(splat(0.5), sub(one, reach))), one)),
      ANSWERS,
    );
    v128.store(at, lift, LIFTS);
  }
}

function fractionOf(lanes: v128): v128 {
  return sub(lanes, f32x4.floor(lanes));
}

function record(first: i32, count: i32, withClearance: bool): void {
  packBits(scratch + ANSWERS, count, mask + first / 8);
  if (!withClearance) return;
  const ring = currentGrid().ring;
  const end = scratch + 4 * count;
  memory.fill(scratch + EDGES, 0, 3 * ARRAY);
  findEdges(ring, 0, EDGES, end);
  findEdges(0, ring, EDGES, end);
  findEdges(2 * ring, 2 * ring, EDGES + ARRAY, end);
  findEdges(2 * ring, -2 * ring, EDGES + ARRAY, end);
  findEdges(4 * ring, 0, EDGES + 2 * ARRAY, end);
  findEdges(0, 4 * ring, EDGES + 2 * ARRAY, end);
  for (let at = scratch; at < end; at += 16) {
    const isPastNear = v128.andnot(v128.load(at, ANSWERS), v128.load(at, EDGES));
    const isMidway = v128.load(at, EDGES + ARRAY);
    v128.store(at, v128.andnot(isPastNear, v128.andnot(v128.load(at, EDGES + 2 * ARRAY), isMidway)), EDGES);
    v128.store(at, v128.andnot(isPastNear, isMidway), EDGES + ARRAY);
  }
  packBits(scratch + EDGES, count, mask + MASK_BYTES + first / 8);
  packBits(scratch + EDGES + ARRAY, count, mask + 2 * MASK_BYTES + first / 8);
}

/** `hasEdge` of grid.wgsl, added to the array `into`. A lane with no point may hold NaN, which the clamps make a bound. */
function findEdges(across: f32, down: f32, into: usize, end: usize): void {
  const view = currentGrid();
  const lastColumn = splat(f32(view.columns - 1));
  const lastRow = splat(view.bottomRow - view.topRow);
  const topRow = splat(view.topRow);
  const width = i32x4.splat(view.columns);
  const step = splat(sqrt(across * across + down * down) * view.step);
  const grid = cells;
  let at = scratch;
  do {
    const columns = f32x4.floor(v128.load(at, PLACES));
    const rows = sub(f32x4.floor(v128.load(at, PLACES + ARRAY)), topRow);
    const ahead = bytesTo(upTo(add(columns, splat(across)), lastColumn), upTo(add(rows, splat(down)), lastRow), width);
    const behind = bytesTo(upTo(sub(columns, splat(across)), lastColumn), upTo(sub(rows, splat(down)), lastRow), width);
    const sum = add(inline.always(cellsAt(grid, ahead)), inline.always(cellsAt(grid, behind)));
    const bend = f32x4.abs(sub(mul(sum, v128.load(at, DEPTHS)), mul(splat(2), v128.load(at, DRAWN))));
    const hasEdge = f32x4.gt(bend, mul(splat(f32(EDGE_SLOPE)), add(step, v128.load(at, LIFTS))));
    v128.store(at + into, v128.or(v128.load(at + into), hasEdge));
    at += 16;
  } while (at < end);
}

function upTo(lanes: v128, most: v128): v128 {
  return lows(most, highs(splat(0), lanes));
}

function cellsAt(grid: usize, bytes: v128): v128 {
  const first = v128.load32_zero(grid + i32x4.extract_lane(bytes, 0));
  const some = v128.load32_lane(grid + i32x4.extract_lane(bytes, 1), first, 1);
  const more = v128.load32_lane(grid + i32x4.extract_lane(bytes, 2), some, 2);
  return v128.load32_lane(grid + i32x4.extract_lane(bytes, 3), more, 3);
}
