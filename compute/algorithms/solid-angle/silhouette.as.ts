// The silhouettes of a subject from one eye, and the cover count behind it. subject.ts describes the arrays, and outline.ts
// the longitudes and heights.
import { add, dot3, highs, lows, splat, sub, where } from '../../parallel/lanes.as';

const CLUSTER = 16;
const WORKING_RADIUS = 1.02;
/** Rounding may decide what is closer than this, in working units. */
const DOUBT = 1e-13;
/** Keeps heights finite on an arc that runs along a meridian. */
const STEEPEST = 1e-30;

/**
 * An arc is the longitudes and the spreads of its ends, in the order that they are met; its line in the first sector; and the
 * change of the cover count across it, towards greater heights.
 */
export const ARC_BYTES = 64;
export const LONGITUDES = 0;
export const SPREADS = 16;
export const LINE = 32;
export const ARC_CHANGE = 48;

let points: usize;
let planes: usize;
let edges: usize;
let cones: usize;
let sides: usize;
let clusterCount: i32;
let indices: usize;
let spheres: usize;
let triangleCount: i32;

export function setEdges(
  pointsAt: usize,
  planesAt: usize,
  edgesAt: usize,
  conesAt: usize,
  sidesAt: usize,
  count: i32,
): void {
  points = pointsAt;
  planes = planesAt;
  edges = edgesAt;
  cones = conesAt;
  sides = sidesAt;
  clusterCount = count;
}

export function setTriangles(indicesAt: usize, spheresAt: usize, count: i32): void {
  indices = indicesAt;
  spheres = spheresAt;
  triangleCount = count;
}

/** The view's right-handed axes: across, down and ahead, and then the eye. Each number is there twice. */
let frame: usize;
const DOWN = 48;
const AHEAD = 96;
const EYE = 144;
let distance: f64;

function setAxis(at: usize, x: f64, y: f64, z: f64): void {
  v128.store(at, f64x2.splat(x));
  v128.store(at, f64x2.splat(y), 16);
  v128.store(at, f64x2.splat(z), 32);
}

/** The axis ahead points at the working origin, and is the pole of longitudes. */
export function placeEye(at: usize, eyeX: f64, eyeY: f64, eyeZ: f64): void {
  frame = at;
  distance = sqrt(eyeX * eyeX + eyeY * eyeY + eyeZ * eyeZ);
  const x = distance > 0 ? -eyeX / distance : 0;
  const y = distance > 0 ? -eyeY / distance : 0;
  const z = distance > 0 ? -eyeZ / distance : 1;
  const isAside = abs(x) < 0.7;
  const size = sqrt(z * z + (isAside ? y * y : x * x));
  const acrossX = isAside ? 0 : -z / size;
  const acrossY = isAside ? z / size : 0;
  const acrossZ = (isAside ? -y : x) / size;
  setAxis(at, acrossX, acrossY, acrossZ);
  setAxis(at + DOWN, y * acrossZ - z * acrossY, z * acrossX - x * acrossZ, x * acrossY - y * acrossX);
  setAxis(at + AHEAD, x, y, z);
  setAxis(at + EYE, eyeX, eyeY, eyeZ);
}

export function firstOf(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0);
}

export function secondOf(pair: v128): f64 {
  return f64x2.extract_lane(pair, 1);
}

function pairAt(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

/** The dot products of the vectors at two addresses with one of the frame's. */
function along(axis: usize, first: usize, second: usize): v128 {
  const x = f64x2.mul(pairAt(first, second), v128.load(frame + axis));
  const y = f64x2.mul(pairAt(first + 8, second + 8), v128.load(frame + axis, 16));
  return f64x2.add(f64x2.add(x, y), f64x2.mul(pairAt(first + 16, second + 16), v128.load(frame + axis, 32)));
}

function pointAt(index: usize): usize {
  return points + 24 * load<usize>(index);
}

/** Grows from 0 straight ahead to 2 straight behind. */
export function spreadOf(sideways: v128, ahead: v128): v128 {
  const fraction = f64x2.div(sideways, f64x2.pmax(f64x2.add(sideways, f64x2.abs(ahead)), f64x2.splat(1e-300)));
  return where(f64x2.gt(ahead, f64x2.splat(0)), fraction, f64x2.sub(f64x2.splat(2), fraction));
}

/** Lists the edges that may be silhouettes, going by float32, and returns the list's end. Zero if that passes `limit`. */
export function listEdges(list: usize, limit: usize): usize {
  const eyeX = load<f64>(frame, EYE) as f32;
  const eyeY = load<f64>(frame, EYE + 16) as f32;
  const eyeZ = load<f64>(frame, EYE + 32) as f32;
  const x = splat(eyeX);
  const y = splat(eyeY);
  const z = splat(eyeZ);
  const margin = splat((1e-6 * (1 + distance)) as f32);
  for (let cluster = 0; cluster < clusterCount; cluster++) {
    const cone = cones + 32 * cluster;
    const dx = load<f32>(cone) - eyeX;
    const dy = load<f32>(cone, 4) - eyeY;
    const dz = load<f32>(cone, 8) - eyeZ;
    const facing = abs(dx * load<f32>(cone, 16) + dy * load<f32>(cone, 20) + dz * load<f32>(cone, 24));
    if (facing > load<f32>(cone, 28) * sqrt(dx * dx + dy * dy + dz * dz) + load<f32>(cone, 12) && distance < 1e15)
      continue;
    if (list + 4 * CLUSTER > limit) return 0;
    let plain = 0;
    for (let edge = 0, at = sides + 32 * CLUSTER * cluster; edge < CLUSTER; edge += 4, at += 128) {
      const own = sub(v128.load(at, 48), dot3(v128.load(at), v128.load(at, 16), v128.load(at, 32), x, y, z));
      const beside = sub(v128.load(at, 112), dot3(v128.load(at, 64), v128.load(at, 80), v128.load(at, 96), x, y, z));
      const isBetween = v128.and(
        f32x4.lt(add(lows(own, beside), margin), splat(0)),
        f32x4.gt(highs(own, beside), margin),
      );
      plain |= i32x4.bitmask(isBetween) << edge;
    }
    for (let bits = plain ^ 0xffff; bits !== 0; bits &= bits - 1, list += 4)
      store<usize>(list, edges + 16 * (CLUSTER * cluster + ctz(bits)));
  }
  return list;
}

/** Longitudes run from 0 up to 8 along a square round the line of sight. */
function longitudesOf(x: v128, y: v128): v128 {
  const zero = f64x2.splat(0);
  const isAcross = f64x2.ge(f64x2.abs(x), f64x2.abs(y));
  const run = where(isAcross, x, y);
  const t = v128.and(f64x2.div(where(isAcross, y, f64x2.neg(x)), run), f64x2.ne(run, zero));
  const middle = f64x2.add(
    where(isAcross, f64x2.splat(1), f64x2.splat(3)),
    v128.and(f64x2.lt(run, zero), f64x2.splat(4)),
  );
  const longitudes = f64x2.add(t, middle);
  return v128.and(longitudes, f64x2.lt(longitudes, f64x2.splat(8)));
}

/** The greatest spread of an arc's end. */
export let widest: f64;

/**
 * Writes the arcs of those listed edges across which the cover count changes: the ones with more triangles on one side of
 * the plane through the eye than on the other. Returns the end of the arcs.
 */
export function findArcs(list: usize, end: usize, arc: usize): usize {
  const zero = f64x2.splat(0);
  let most = f64x2.splat(1e-200);
  for (; list < end; list += 4) {
    const edge = load<usize>(list);
    const turn = load<i32>(edge, 12);
    const own = planes + 32 * load<usize>(edge, 8);
    const beside = planes + 32 * abs(turn);
    const heights = f64x2.sub(pairAt(own + 24, beside + 24), inline.always(along(EYE, own, beside)));
    const signs = i64x2.sub(f64x2.lt(heights, zero), f64x2.gt(heights, zero));
    const surplusOnLeft = i32x4.extract_lane(signs, 0) + ((turn >> 31) | 1) * i32x4.extract_lane(signs, 2);

    const first = pointAt(edge);
    const second = pointAt(edge + 4);
    const x = inline.always(along(0, first, second));
    const y = inline.always(along(DOWN, first, second));
    const z = f64x2.add(inline.always(along(AHEAD, first, second)), f64x2.splat(distance));
    const longitudes = inline.always(longitudesOf(x, y));
    const spreads = inline.always(spreadOf(f64x2.pmax(f64x2.abs(x), f64x2.abs(y)), z));
    // The rounded longitudes alone say which way it runs, so the arcs at a vertex always join up.
    const span = secondOf(longitudes) - firstOf(longitudes);
    const way = 2 * (((span >= 0) as i32) ^ ((abs(span) >= 4) as i32)) - 1;
    const dx = secondOf(x) - firstOf(x);
    const dy = secondOf(y) - firstOf(y);
    const dz = secondOf(z) - firstOf(z);
    const nx = firstOf(y) * dz - firstOf(z) * dy;
    const ny = firstOf(z) * dx - firstOf(x) * dz;
    const least = f64x2.splat(STEEPEST * (abs(nx) + abs(ny)) + 1e-300);
    const nz = f64x2.pmax(f64x2.splat(abs(firstOf(x) * dy - firstOf(y) * dx)), least);
    const isForward = i64x2.splat(-((way > 0) as i64));
    v128.store(arc, where(isForward, longitudes, f64x2.shuffle(longitudes, longitudes, 1, 0)), LONGITUDES);
    v128.store(arc, where(isForward, spreads, f64x2.shuffle(spreads, spreads, 1, 0)), SPREADS);
    v128.store(arc, f64x2.div(f64x2.mul(f64x2(nx, ny), f64x2.splat(-way as f64)), nz), LINE);
    store<i32>(arc, way * surplusOnLeft, ARC_CHANGE);
    if (surplusOnLeft === 0) continue;
    most = f64x2.pmax(most, spreads);
    arc += ARC_BYTES;
  }
  widest = max(firstOf(most), secondOf(most));
  return arc;
}

function alongOne(axis: usize, point: usize): f64 {
  return firstOf(along(axis, point, point));
}

/** 1 if the ray behind the eye meets a triangle, 0 if not, and -1 if that is in doubt. */
function crossingBehind(corners: usize): i32 {
  const a = pointAt(corners);
  const b = pointAt(corners + 4);
  const c = pointAt(corners + 8);
  const ax = alongOne(0, a);
  const bx = alongOne(0, b);
  const cx = alongOne(0, c);
  const ay = alongOne(DOWN, a);
  const by = alongOne(DOWN, b);
  const cy = alongOne(DOWN, c);
  const u = bx * cy - by * cx;
  const v = cx * ay - cy * ax;
  const w = ax * by - ay * bx;
  const least = min(u, min(v, w));
  const greatest = max(u, max(v, w));
  const margin = DOUBT * (abs(ax) + abs(bx) + abs(cx) + abs(ay) + abs(by) + abs(cy));
  if (least < -margin && greatest > margin) return 0;
  const az = alongOne(AHEAD, a) + distance;
  const bz = alongOne(AHEAD, b) + distance;
  const cz = alongOne(AHEAD, c) + distance;
  if (min(az, min(bz, cz)) > DOUBT) return 0;
  const depth = (u * az + v * bz + w * cz) / (u + v + w);
  if ((least <= margin && greatest >= -margin) || abs(depth) < 100 * DOUBT) return -1;
  return (depth < 0) as i32;
}

function sphereAlong(axis: usize, sphere: usize): f64 {
  const at = frame + axis;
  return (
    load<f64>(at) * load<f32>(sphere) +
    load<f64>(at, 16) * load<f32>(sphere, 4) +
    load<f64>(at, 32) * load<f32>(sphere, 8)
  );
}

/** How many triangles lie straight behind the eye; -1 if the eye is on one, or that ray grazes an edge. */
export function coverBehind(): i32 {
  let cover = 0;
  if (distance > WORKING_RADIUS) return cover;
  for (let first = 0, sphere = spheres; first < triangleCount; first += CLUSTER, sphere += 16) {
    const radius = load<f32>(sphere, 12) as f64;
    const x = sphereAlong(0, sphere);
    const y = sphereAlong(DOWN, sphere);
    if (x * x + y * y > radius * radius || sphereAlong(AHEAD, sphere) + distance > radius) continue;
    for (let triangle = first; triangle < min(triangleCount, first + CLUSTER); triangle++) {
      const plane = planes + 32 * (triangle + 1);
      if (load<f64>(plane) === 0 && load<f64>(plane, 8) === 0 && load<f64>(plane, 16) === 0) continue;
      const crossing = crossingBehind(indices + 12 * triangle);
      if (crossing < 0) return -1;
      cover += crossing;
    }
  }
  return cover;
}
