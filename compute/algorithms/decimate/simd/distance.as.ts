// Squared distances to triangles, which may have no area. The second edge is first made square to the first, since the
// usual determinant cancels to noise on a sliver in float32.

import { add, div, dot3, highs, lows, mul, splat, sub } from '../../../parallel/lanes.as';
import { dot } from '../../../parallel/vectors.as.ts';
import { addScaled, squared } from './vector.as';

/** Of the last `distanceToTriangle`: the closest point is `a + s (b - a) + t (c - a)`. */
export let closestS: f32 = 0;
export let closestT: f32 = 0;

export function distanceToTriangle(point: v128, a: v128, b: v128, c: v128): f32 {
  const p = sub(point, a);
  const u = sub(b, a);
  const v = sub(c, a);
  const perU = f32(1) / squared(u);
  const alongU = dot(p, u) * perU;
  const slant = dot(v, u) * perU;
  const w = addScaled(v, u, -slant);
  const rest = addScaled(p, u, -alongU);
  const t = dot(rest, w) / squared(w);
  const s = alongU - slant * t;
  if (i32(s >= 0) & i32(t >= 0) & i32(s + t <= 1)) {
    closestS = s;
    closestT = t;
    return squared(addScaled(rest, w, -t));
  }
  const third = sub(c, b);
  const fromB = sub(point, b);
  const onU = clampFraction(alongU);
  const onV = clampFraction(dot(p, v) / squared(v));
  const onThird = clampFraction(dot(fromB, third) / squared(third));
  const viaU = squared(addScaled(p, u, -onU));
  const viaV = squared(addScaled(p, v, -onV));
  const viaThird = squared(addScaled(fromB, third, -onThird));
  if (viaThird < viaU && viaThird < viaV) {
    closestS = f32(1) - onThird;
    closestT = onThird;
    return viaThird;
  }
  closestS = viaU <= viaV ? onU : 0;
  closestT = viaU <= viaV ? 0 : onV;
  return min(viaU, viaV);
}

/** The point that the last `distanceToTriangle` found. */
export function closestPoint(a: v128, b: v128, c: v128): v128 {
  return addScaled(addScaled(a, sub(b, a), closestS), sub(c, a), closestT);
}

/** NaN, from an edge of no length, becomes zero. */
function clampFractions(fractions: v128): v128 {
  return lows(highs(splat(0), fractions), splat(1));
}

function clampFraction(fraction: f32): f32 {
  return f32x4.extract_lane(clampFractions(splat(fraction)), 0);
}

// @inline
function restsOf(px: v128, py: v128, pz: v128, ex: v128, ey: v128, ez: v128, along: v128): v128 {
  const x = sub(px, mul(along, ex));
  const y = sub(py, mul(along, ey));
  const z = sub(pz, mul(along, ez));
  return dot3(x, y, z, x, y, z);
}

// @inline
function distancesToEdges(px: v128, py: v128, pz: v128, ex: v128, ey: v128, ez: v128): v128 {
  const along = div(dot3(px, py, pz, ex, ey, ez), dot3(ex, ey, ez, ex, ey, ez));
  return restsOf(px, py, pz, ex, ey, ez, clampFractions(along));
}

/** Four at once. The points `p` and the edges `u` and `v` all start at the triangles' first corners. */
// @inline
export function distancesToTriangles(
  px: v128,
  py: v128,
  pz: v128,
  ux: v128,
  uy: v128,
  uz: v128,
  vx: v128,
  vy: v128,
  vz: v128,
): v128 {
  const perU = div(splat(1), dot3(ux, uy, uz, ux, uy, uz));
  const alongU = mul(dot3(px, py, pz, ux, uy, uz), perU);
  const slant = mul(dot3(vx, vy, vz, ux, uy, uz), perU);
  const viaU = restsOf(px, py, pz, ux, uy, uz, clampFractions(alongU));
  const viaV = distancesToEdges(px, py, pz, vx, vy, vz);
  const viaThird = distancesToEdges(sub(px, ux), sub(py, uy), sub(pz, uz), sub(vx, ux), sub(vy, uy), sub(vz, uz));
  const wx = sub(vx, mul(slant, ux));
  const wy = sub(vy, mul(slant, uy));
  const wz = sub(vz, mul(slant, uz));
  const rx = sub(px, mul(alongU, ux));
  const ry = sub(py, mul(alongU, uy));
  const rz = sub(pz, mul(alongU, uz));
  const t = div(dot3(rx, ry, rz, wx, wy, wz), dot3(wx, wy, wz, wx, wy, wz));
  const s = sub(alongU, mul(slant, t));
  const isInside = v128.and(v128.and(f32x4.ge(s, splat(0)), f32x4.ge(t, splat(0))), f32x4.le(add(s, t), splat(1)));
  return v128.bitselect(restsOf(rx, ry, rz, wx, wy, wz, t), lows(viaU, lows(viaV, viaThird)), isInside);
}
