// Tests whether two triangles cross: one passes through the other or stands on it along a segment, or they overlap in one
// plane. Corners and edges that they share, by number or by position, are no crossing, and a triangle with no area crosses
// nothing. A quick test clears most pairs. The rest go to Möller's: both triangles' intervals on the line where their
// planes meet.

import { dot3, splat, sub } from '../../../parallel/lanes.as';
import { cross, dot, length, xOf, yOf, zOf } from '../../../parallel/vectors.as.ts';
import { intAt, SCRATCH_CORNERS, scratch } from './arrays.as';
import { Tree } from './tree.as';
import { scale, xsOf, ysOf, zero, zsOf } from './vector.as';

/** A determinant under this fraction of its terms' size is rounding: in float32, and in float64. */
const QUICK_ROUNDING: f32 = 2e-6;
const ROUNDING = 1e-14;
/** Two triangles that meet along less than this fraction of their size meet at a point. */
const LEAST_OVERLAP = 1e-9;
/** The edges of a triangle that is thinner than this have no planes that float32 can be sure of. */
const LEAST_HEIGHT: f32 = 1e-4;

// The triangle that others are tested against has four planes, a lane each: one upright on each edge, and its own.
let origin = zero();
let planesX = zero();
let planesY = zero();
let planesZ = zero();
let offsets = zero();
let roundings = zero();
/** The vertices that lie in each plane. */
let firstsIn = zero();
let secondsIn = zero();
let thirdsIn = zero();

export function startTriangle(tree: Tree, triangle: i32, size: f32): void {
  const first = intAt(tree.indices, 3 * triangle);
  const second = intAt(tree.indices, 3 * triangle + 1);
  const third = intAt(tree.indices, 3 * triangle + 2);
  origin = tree.corner(triangle, 0);
  const u = sub(tree.corner(triangle, 1), origin);
  const v = sub(tree.corner(triangle, 2), origin);
  const normal = cross(u, v);
  const onFirst = cross(u, normal);
  const onSecond = cross(sub(v, u), normal);
  const onThird = cross(normal, v);
  planesX = xsOf(onFirst, onSecond, onThird, normal);
  planesY = ysOf(onFirst, onSecond, onThird, normal);
  planesZ = zsOf(onFirst, onSecond, onThird, normal);
  offsets = f32x4(0, dot(onSecond, u), 0, 0);
  const area = length(normal);
  const ofEdges: f32 = area > LEAST_HEIGHT * size * size ? area : Infinity;
  roundings = scale(f32x4(ofEdges, ofEdges, ofEdges, size), QUICK_ROUNDING * size);
  firstsIn = i32x4(first, second, third, first);
  secondsIn = i32x4(second, third, first, second);
  thirdsIn = i32x4(second, third, first, third);
}

// @inline
function heightsOf(corner: v128): v128 {
  const p = sub(corner, origin);
  return sub(dot3(planesX, planesY, planesZ, splat(xOf(p)), splat(yOf(p)), splat(zOf(p))), offsets);
}

function planesThrough(vertex: i32): v128 {
  const same = i32x4.splat(vertex);
  return v128.or(v128.or(i32x4.eq(same, firstsIn), i32x4.eq(same, secondsIn)), i32x4.eq(same, thirdsIn));
}

/** Whether one of the four planes has all of `other` outside it, but for shared corners. `size` bounds both triangles. */
// @inline
export function isClear(tree: Tree, other: i32, size: f32): bool {
  const high = scale(roundings, size);
  const low = f32x4.neg(high);
  const a = heightsOf(tree.corner(other, 0));
  const b = heightsOf(tree.corner(other, 1));
  const c = heightsOf(tree.corner(other, 2));
  const hasA = planesThrough(intAt(tree.indices, 3 * other));
  const hasB = planesThrough(intAt(tree.indices, 3 * other + 1));
  const hasC = planesThrough(intAt(tree.indices, 3 * other + 2));
  const isAbove = v128.and(
    v128.and(v128.or(f32x4.gt(a, high), hasA), v128.or(f32x4.gt(b, high), hasB)),
    v128.or(f32x4.gt(c, high), hasC),
  );
  const isBelow = v128.and(
    v128.and(v128.or(f32x4.lt(a, low), hasA), v128.or(f32x4.lt(b, low), hasB)),
    v128.or(f32x4.lt(c, low), hasC),
  );
  const isTwin = i32x4.bitmask(v128.and(v128.and(hasA, hasB), hasC));
  return ((i32x4.bitmask(isAbove) | (i32x4.bitmask(isBelow) & 8)) & ~isTwin) !== 0;
}

/** A corner of the pair, from the first one, with its height over the other triangle's plane; or a triangle's normal. */
class Exact {
  x: f64;
  y: f64;
  z: f64;
  height: f64;
}

function cornerAt(index: i32): Exact {
  return changetype<Exact>(scratch + SCRATCH_CORNERS + 32 * index);
}

function normalAt(own: i32): Exact {
  return cornerAt(6 + own);
}

function along(x: f64, y: f64, z: f64, to: Exact, from: Exact): f64 {
  return x * (to.x - from.x) + y * (to.y - from.y) + z * (to.z - from.z);
}

export function trianglesCross(tree: Tree, first: i32, second: i32): bool {
  const start = tree.corner(first, 0);
  let sum: f64 = 0;
  for (let index = 0; index < 6; index++) {
    const position = index < 3 ? tree.corner(first, index) : tree.corner(second, index - 3);
    const corner = cornerAt(index);
    corner.x = f64(xOf(position)) - xOf(start);
    corner.y = f64(yOf(position)) - yOf(start);
    corner.z = f64(zOf(position)) - zOf(start);
    sum += corner.x * corner.x + corner.y * corner.y + corner.z * corner.z;
  }
  const size = sqrt(sum);
  const level = levelCorners(0, ROUNDING * sum * size);
  if (level < 0 || (level === 2 && sharedCorners() >= 2)) return false;
  const otherLevel = levelCorners(1, ROUNDING * sum * size);
  if (otherLevel < 0) return false;
  if (level === 3 || otherLevel === 3) return !hasSeparatingEdge(0, sum) && !hasSeparatingEdge(1, sum);
  return intervalsOverlap(size);
}

/** How many of the other triangle's corners are in the plane of `own`, or -1 if it meets that in a point at most. */
function levelCorners(own: i32, tolerance: f64): i32 {
  const a = cornerAt(3 * own);
  const b = cornerAt(3 * own + 1);
  const c = cornerAt(3 * own + 2);
  const normal = normalAt(own);
  normal.x = (b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y);
  normal.y = (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
  normal.z = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  let above = 0;
  let below = 0;
  for (let index = 3 - 3 * own; index < 6 - 3 * own; index++) {
    const height = along(normal.x, normal.y, normal.z, cornerAt(index), a);
    above += i32(height > tolerance);
    below += i32(height < -tolerance);
    cornerAt(index).height = abs(height) > tolerance ? height : 0;
  }
  return above * below === 0 && above + below >= 2 ? -1 : 3 - above - below;
}

function sharedCorners(): i32 {
  let count = 0;
  for (let pair = 0; pair < 9; pair++) {
    const a = cornerAt(pair / 3);
    const b = cornerAt(3 + (pair % 3));
    count += i32(a.x === b.x && a.y === b.y && a.z === b.z);
  }
  return count;
}

/** For triangles in one plane: whether an edge of `own` has none of the other on its inner side. */
function hasSeparatingEdge(own: i32, sizeSquared: f64): bool {
  const n = normalAt(own);
  const least = LEAST_OVERLAP * sizeSquared;
  const tolerance = least * sqrt(n.x * n.x + n.y * n.y + n.z * n.z);
  if (tolerance <= least * least) return true;
  for (let side = 0; side < 3; side++) {
    const a = cornerAt(3 * own + side);
    const b = cornerAt(3 * own + ((side + 1) % 3));
    const x = n.y * (b.z - a.z) - n.z * (b.y - a.y);
    const y = n.z * (b.x - a.x) - n.x * (b.z - a.z);
    const z = n.x * (b.y - a.y) - n.y * (b.x - a.x);
    let isEntered = false;
    for (let index = 3 - 3 * own; index < 6 - 3 * own; index++)
      if (along(x, y, z, cornerAt(index), a) > tolerance) isEntered = true;
    if (!isEntered) return true;
  }
  return false;
}

/** Both triangles' intervals on the line where their planes meet. */
function intervalsOverlap(size: f64): bool {
  const m = normalAt(0);
  const n = normalAt(1);
  const x = m.y * n.z - m.z * n.y;
  const y = m.z * n.x - m.x * n.z;
  const z = m.x * n.y - m.y * n.x;
  let start: f64 = -Infinity;
  let end: f64 = Infinity;
  for (let own = 0; own < 2; own++) {
    let low: f64 = Infinity;
    let high: f64 = -Infinity;
    for (let side = 0; side < 3; side++) {
      const a = cornerAt(3 * own + side);
      const b = cornerAt(3 * own + ((side + 1) % 3));
      if (a.height !== 0 && a.height * b.height >= 0) continue;
      const from = x * a.x + y * a.y + z * a.z;
      const place = a.height === 0 ? from : from + (along(x, y, z, b, a) * a.height) / (a.height - b.height);
      low = min(low, place);
      high = max(high, place);
    }
    start = max(start, low);
    end = min(end, high);
  }
  return end - start > LEAST_OVERLAP * size * sqrt(x * x + y * y + z * z);
}
