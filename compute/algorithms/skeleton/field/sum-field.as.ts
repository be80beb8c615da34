// The rules and constants of field.wgsl, which explains them. Here the groups whose push hardly bends across a block are
// summed at only eight points of it, and interpolated.
import { add, div, dot3, highs, lows, mad, mul, splat, sub } from '../../../parallel/lanes.as';
import { xOf, yOf, zOf } from '../../../parallel/vectors.as.ts';
import { cellsAt, mask, pointOf, setWord, wordAt } from '../solid/grid.as';
import { rounded, scaled } from '../vectors.as';
import { CHARGE_BYTES, NODE_BYTES } from './charges.as';
import { power } from './power.as';

const SOFTENING: f32 = 0.05;
const NEGLIGIBLE: f32 = 1e-4;
const NEAR: f32 = 3;
const WALL_ROUGHNESS: f32 = 2;
const MAX_SIGHT_STEPS = 48;
/** Of a group's allowed error: what interpolating its push may add. These errors all have one sign. */
const SMOOTH_SHARE: f32 = 0.06;
/** From a block's centre, on each axis. A line through two such points is the best fit to a parabola at its four voxels. */
const SAMPLE_GAP: f32 = 1.118034;
/** So many groups stay in the first cache. */
const RUN_BYTES = 4 * 192;

/** A quad is four points by axis, their depths, their forces by axis, and the sums of their pushes' sizes. */
const QUAD_BYTES = 128;
const SUMS = 64;
/** Flags in a group's address. */
const IS_SMOOTH = 1;

let cells: usize;
let strength: f32;
let limit: f32;
let allowedError: f32;
let hasVisibility: bool;
/** The quads of a block's voxels, after two of its samples. */
let quads: usize;
/** Addresses of nodes: all that are met, those chosen that need a line of sight, and those that push. */
let met: usize;
let doubted: usize;
let rough: usize;
let smooth: usize;
let doubtedEnd: usize;
let roughEnd: usize;
let smoothEnd: usize;

export function setSummation(
  cellsOfSlots: usize,
  exponent: f32,
  reach: f32,
  error: f32,
  visibility: bool,
  room: usize,
  listBytes: usize,
): void {
  cells = cellsOfSlots;
  strength = exponent;
  limit = reach;
  allowedError = error;
  hasVisibility = visibility;
  quads = room;
  met = room + 18 * QUAD_BYTES;
  doubted = met + listBytes;
  rough = doubted + listBytes;
  smooth = rough + listBytes;
}

function fifthPower(base: v128): v128 {
  const squared = mul(base, base);
  return mul(mul(squared, squared), base);
}

function falloff(nearness: v128): v128 {
  return strength === 5 ? fifthPower(nearness) : power(nearness, strength);
}

/** Which of four lines of sight, each from an eye along a way, meet a wall. Only the `wanted` lanes are followed. */
function areBlocked(
  x: v128,
  y: v128,
  z: v128,
  wayX: v128,
  wayY: v128,
  wayZ: v128,
  depth: v128,
  radius: v128,
  wanted: v128,
): v128 {
  const span = f32x4.sqrt(dot3(wayX, wayY, wayZ, wayX, wayY, wayZ));
  const stop = sub(sub(span, radius), splat(WALL_ROUGHNESS));
  const inverse = div(splat(1), span);
  const alongX = mul(wayX, inverse);
  const alongY = mul(wayY, inverse);
  const alongZ = mul(wayZ, inverse);
  let blocked = splat(0);
  for (let step = 0, t = depth; step < MAX_SIGHT_STEPS; step++) {
    wanted = v128.and(wanted, f32x4.lt(t, stop));
    if (!v128.any_true(wanted)) break;
    const at = cellsAt(rounded(mad(alongX, t, x)), rounded(mad(alongY, t, y)), rounded(mad(alongZ, t, z)));
    const cell = v128.and(at, wanted);
    const room = i32x4(
      load<u8>(mask + i32x4.extract_lane(cell, 0)),
      load<u8>(mask + i32x4.extract_lane(cell, 1)),
      load<u8>(mask + i32x4.extract_lane(cell, 2)),
      load<u8>(mask + i32x4.extract_lane(cell, 3)),
    );
    blocked = v128.or(blocked, v128.and(wanted, i32x4.eq(room, splat(0))));
    wanted = v128.andnot(wanted, blocked);
    t = add(t, f32x4.convert_i32x4_s(room));
  }
  return blocked;
}

/** One float of each of the four nodes that are listed at `at`. */
function gathered(at: usize, offset: usize): v128 {
  let floats = v128.load32_zero((load<usize>(at) & ~IS_SMOOTH) + offset);
  floats = v128.load32_lane((load<usize>(at, 4) & ~IS_SMOOTH) + offset, floats, 1);
  floats = v128.load32_lane((load<usize>(at, 8) & ~IS_SMOOTH) + offset, floats, 2);
  return v128.load32_lane((load<usize>(at, 12) & ~IS_SMOOTH) + offset, floats, 3);
}

/** Adds a node to one of the lists of those that push if `count` is 1, without a branch. */
function addPusher(node: usize, isSmooth: i32, count: i32): void {
  store<usize>(roughEnd, node);
  store<usize>(smoothEnd, node);
  roughEnd += 4 * (count & ~isSmooth);
  smoothEnd += 4 * (count & isSmooth);
}

function gapAlong(places: v128, centre: f32): v128 {
  return highs(sub(f32x4.abs(sub(places, splat(centre))), splat(1.5)), splat(0));
}

/** Walks the octree breadth first, four nodes at a time, and lists the groups that stand for all the charges. */
function chooseGroups(tree: usize, centre: v128, depth: f32): void {
  const bend = splat(0.5 * strength * (strength + 1));
  const allowed = splat(allowedError * depth * depth);
  const spacing = i32x4(0, NODE_BYTES, 2 * NODE_BYTES, 3 * NODE_BYTES);
  store<usize>(met, tree);
  for (let at = met, end = met + 4; at < end; ) {
    v128.store(end, i32x4.splat(tree as i32));
    const x = gapAlong(gathered(at, 0), xOf(centre));
    const y = gapAlong(gathered(at, 4), yOf(centre));
    const z = gapAlong(gathered(at, 8), zOf(centre));
    const radius = gathered(at, 36);
    const gap = f32x4.sqrt(dot3(x, y, z, x, y, z));
    const inverse = div(splat(1), highs(gap, splat(0.01)));
    const push = mul(gathered(at, 12), falloff(scaled(inverse, depth)));
    const curvature = mul(bend, mul(inverse, inverse));
    const isCut = v128.and(f32x4.gt(add(gap, radius), splat(limit)), splat(1));
    const error = mul(highs(mul(curvature, gathered(at, 32)), isCut), push);
    const isCoarse = v128.or(f32x4.ge(radius, scaled(gap, 0.7)), f32x4.gt(error, allowed));
    const inRange = i32x4.bitmask(f32x4.le(sub(gap, radius), splat(limit)));
    const opened = inRange & i32x4.bitmask(v128.and(isCoarse, f32x4.gt(radius, splat(0))));
    const isFar = f32x4.gt(gap, splat(NEAR));
    const unsure = hasVisibility ? i32x4.bitmask(v128.and(isFar, f32x4.gt(push, splat(NEGLIGIBLE)))) : 0;
    const isWhole = v128.and(isFar, f32x4.lt(gap, splat(limit - 6)));
    const even = i32x4.bitmask(v128.and(isWhole, f32x4.le(mul(curvature, push), scaled(allowed, SMOOTH_SHARE))));
    const chosen = inRange & ~opened;
    for (let lane = 0, stop = min(end, at + 16); at < stop; lane++, at += 4) {
      const node = load<usize>(at);
      const parts = load<i32>(node, 40);
      const first = i32x4.add(i32x4.splat((tree as i32) + NODE_BYTES * (parts >> 4)), spacing);
      v128.store(end, first);
      v128.store(end, i32x4.add(first, i32x4.splat(4 * NODE_BYTES)), 16);
      end += 4 * (parts & 15) * ((opened >> lane) & 1);
      store<usize>(doubtedEnd, node | ((even >> lane) & IS_SMOOTH));
      doubtedEnd += 4 * (((chosen & unsure) >> lane) & 1);
      addPusher(node, even >> lane, ((chosen & ~unsure) >> lane) & 1);
    }
  }
}

function addThoseInSight(tree: usize, eye: v128, depth: f32): void {
  const x = splat(xOf(eye));
  const y = splat(yOf(eye));
  const z = splat(zOf(eye));
  v128.store(doubtedEnd, i32x4.splat(tree as i32));
  for (let at = doubted; at < doubtedEnd; ) {
    const wayX = sub(gathered(at, 0), x);
    const wayY = sub(gathered(at, 4), y);
    const wayZ = sub(gathered(at, 8), z);
    const seen = ~i32x4.bitmask(areBlocked(x, y, z, wayX, wayY, wayZ, splat(depth), gathered(at, 36), i32x4.splat(-1)));
    for (let lane = 0; lane < 4 && at < doubtedEnd; lane++, at += 4)
      addPusher(load<usize>(at) & ~IS_SMOOTH, load<i32>(at), (seen >> lane) & 1);
  }
}

/**
 * Adds pushes to a quad: of the nodes that are listed from `first` up to `end`, or of the charges that lie there if it
 * `isDirect`. The usual settings need no scale for their power, and no test of the limit.
 */
function addPushes(quad: usize, first: usize, end: usize, isUsual: bool, isDirect: bool): void {
  const pointX = v128.load(quad);
  const pointY = v128.load(quad, 16);
  const pointZ = v128.load(quad, 32);
  let forceX = v128.load(quad, SUMS);
  let forceY = v128.load(quad, SUMS + 16);
  let forceZ = v128.load(quad, SUMS + 32);
  let total = v128.load(quad, SUMS + 48);
  const one = splat(1);
  const half = splat(0.5);
  const softening = splat(SOFTENING);
  for (let at = first; at < end; at += isDirect ? (CHARGE_BYTES as usize) : 4) {
    const node = isDirect ? at : load<usize>(at);
    const x = sub(pointX, v128.load32_splat(node));
    const y = sub(pointY, v128.load32_splat(node, 4));
    const z = sub(pointZ, v128.load32_splat(node, 8));
    const squared = dot3(x, y, z, x, y, z);
    const inverse = div(one, f32x4.sqrt(add(squared, softening)));
    let size = isUsual ? fifthPower(inverse) : falloff(mul(inverse, v128.load(quad, 48)));
    size = mul(size, v128.load32_splat(node, 12));
    if (!isUsual) size = v128.and(size, f32x4.le(squared, splat(limit * limit)));
    if (isUsual || hasVisibility) {
      const facing = dot3(
        x,
        y,
        z,
        v128.load32_splat(node, 16),
        v128.load32_splat(node, 20),
        v128.load32_splat(node, 24),
      );
      size = mul(size, lows(highs(add(mul(facing, inverse), half), splat(0)), one));
    }
    if (isDirect && hasVisibility) {
      const wanted = f32x4.gt(size, splat(NEGLIGIBLE));
      if (v128.any_true(wanted)) {
        const depth = v128.load(quad, 48);
        size = v128.andnot(
          size,
          areBlocked(pointX, pointY, pointZ, f32x4.neg(x), f32x4.neg(y), f32x4.neg(z), depth, splat(0), wanted),
        );
      }
    }
    total = add(total, size);
    size = mul(size, inverse);
    forceX = add(forceX, mul(x, size));
    forceY = add(forceY, mul(y, size));
    forceZ = add(forceZ, mul(z, size));
  }
  v128.store(quad, forceX, SUMS);
  v128.store(quad, forceY, SUMS + 16);
  v128.store(quad, forceZ, SUMS + 32);
  v128.store(quad, total, SUMS + 48);
}

function addListed(firstQuad: usize, endQuad: usize, list: usize, listEnd: usize): void {
  const isUsual = strength === 5 && hasVisibility && limit >= 1e9;
  for (let first = list; first < listEnd; first += RUN_BYTES) {
    const end = min(listEnd, first + RUN_BYTES);
    for (let quad = firstQuad; quad < endQuad; quad += QUAD_BYTES) {
      if (isUsual) inline.always(addPushes(quad, first, end, true, false));
      else inline.always(addPushes(quad, first, end, false, false));
    }
  }
}

function placeInQuads(index: i32, point: v128, depth: f32): void {
  const at = quads + QUAD_BYTES * (index >> 2) + 4 * (index & 3);
  store<f32>(at, xOf(point));
  store<f32>(at, yOf(point), 16);
  store<f32>(at, zOf(point), 32);
  store<f32>(at, depth, 48);
}

/** Sets out a block's voxels, each at its own depth if `depth` is 0, and returns the end of their quads. */
function placeVoxels(first: i32, count: i32, depth: f32): usize {
  memory.fill(quads, 0, 18 * QUAD_BYTES);
  const lanes = (count + 3) & ~3;
  for (let index = 0; index < lanes; index++) {
    const cell = wordAt(cells, first + min(index, count - 1));
    placeInQuads(8 + index, pointOf(cell), depth > 0 ? depth : (load<u8>(mask + cell) as f32));
  }
  return quads + QUAD_BYTES * (2 + (lanes >> 2));
}

function storeForces(forces: usize, first: i32, count: i32): void {
  for (let index = 0; index < count; index++) {
    const at = quads + QUAD_BYTES * (2 + (index >> 2)) + 4 * (index & 3) + SUMS;
    const total = load<f32>(at, 48);
    if (!(total > 0)) continue;
    for (let axis = 0; axis < 3; axis++)
      setWord(forces, 3 * (first + index) + axis, reinterpret<i32>(load<f32>(at + 16 * axis) / total));
  }
}

function mixed(low: v128, high: v128, fraction: v128): v128 {
  return add(low, mul(sub(high, low), fraction));
}

/** Between the four samples of one z. */
function mixedInPlane(at: usize, x: v128, y: v128): v128 {
  const low = mixed(v128.load32_splat(at), v128.load32_splat(at, 4), x);
  return mixed(low, mixed(v128.load32_splat(at, 8), v128.load32_splat(at, 12), x), y);
}

function fractionsAlong(places: v128, centre: f32): v128 {
  return add(scaled(sub(places, splat(centre)), 0.5 / SAMPLE_GAP), splat(0.5));
}

export function sumOctree(tree: usize, forces: usize, first: i32, count: i32, eyeCell: i32): void {
  const eye = pointOf(eyeCell);
  const depth = load<u8>(mask + eyeCell) as f32;
  const centre = add(scaled(f32x4.floor(scaled(eye, 0.25)), 4), splat(1.5));
  doubtedEnd = doubted;
  roughEnd = rough;
  smoothEnd = smooth;
  chooseGroups(tree, centre, depth);
  addThoseInSight(tree, eye, depth);

  const voxels = quads + 2 * QUAD_BYTES;
  const end = placeVoxels(first, count, depth);
  for (let corner = 0; corner < 8; corner++) {
    const signs = f32x4(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1, 0);
    placeInQuads(corner, add(centre, scaled(signs, SAMPLE_GAP)), depth);
  }
  addListed(quads, voxels, smooth, smoothEnd);
  for (let quad = voxels; quad < end; quad += QUAD_BYTES) {
    const x = fractionsAlong(v128.load(quad), xOf(centre));
    const y = fractionsAlong(v128.load(quad, 16), yOf(centre));
    const z = fractionsAlong(v128.load(quad, 32), zOf(centre));
    for (let sum = SUMS; sum < QUAD_BYTES; sum += 16)
      v128.store(quad + sum, mixed(mixedInPlane(quads + sum, x, y), mixedInPlane(quads + QUAD_BYTES + sum, x, y), z));
  }
  addListed(voxels, end, rough, roughEnd);
  storeForces(forces, first, count);
}

export function sumDirect(charges: usize, chargeCount: i32, forces: usize, first: i32, count: i32): void {
  for (let quad = quads + 2 * QUAD_BYTES, end = placeVoxels(first, count, 0); quad < end; quad += QUAD_BYTES)
    inline.always(addPushes(quad, charges, charges + CHARGE_BYTES * chargeCount, false, true));
  storeForces(forces, first, count);
}
