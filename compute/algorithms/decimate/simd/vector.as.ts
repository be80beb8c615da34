// A vector is x, y and z in the first three lanes. The last lane is zero, unless something is said to be kept there.

import { add, joinHigh, joinLow, mul, splat, sub, zipHigh, zipLow } from '../../../parallel/lanes.as';
import { cross, dot, length, vector, withW, xOf, yOf, yzx, zOf, zxy } from '../../../parallel/vectors.as.ts';

export function zero(): v128 {
  return splat(0);
}

export function scale(v: v128, factor: f32): v128 {
  return mul(v, splat(factor));
}

export function addScaled(a: v128, b: v128, factor: f32): v128 {
  return add(a, scale(b, factor));
}

export function squared(v: v128): f32 {
  return dot(v, v);
}

/** Zero stays zero. */
export function normalize(v: v128): v128 {
  const size = length(v);
  return size > 0 ? scale(v, f32(1) / size) : zero();
}

export function isSame(a: v128, b: v128): bool {
  return (i32x4.bitmask(f32x4.eq(a, b)) & 7) === 7;
}

/** As long as twice the triangle's area. */
export function normalOn(a: v128, b: v128, c: v128): v128 {
  return cross(sub(b, a), sub(c, a));
}

/** From an array of x, y, z triples. */
export function vectorAt(array: usize, index: i32): v128 {
  return withW(v128.load(array + 12 * index), 0);
}

export function setVector(array: usize, index: i32, v: v128): void {
  v128.store64_lane(array + 12 * index, v, 0);
  store<f32>(array + 12 * index, zOf(v), 8);
}

// Four vectors at once have a lane each, in one value for each axis.

export function xsOf(a: v128, b: v128, c: v128, d: v128): v128 {
  return joinLow(zipLow(a, b), zipLow(c, d));
}

export function ysOf(a: v128, b: v128, c: v128, d: v128): v128 {
  return joinHigh(zipLow(a, b), zipLow(c, d));
}

export function zsOf(a: v128, b: v128, c: v128, d: v128): v128 {
  return joinLow(zipHigh(a, b), zipHigh(c, d));
}

/** One axis of four cross products. */
export function crosses(a: v128, b: v128, c: v128, d: v128): v128 {
  return sub(mul(a, b), mul(c, d));
}

// A symmetric matrix is its diagonal, and its mixed terms yz, zx and xy.

// @inline
export function matrixTimes(diagonal: v128, mixed: v128, v: v128): v128 {
  return add(mul(diagonal, v), add(mul(zxy(mixed), yzx(v)), mul(yzx(mixed), zxy(v))));
}

/** The mixed terms of a vector times itself. */
export function mixedOf(v: v128): v128 {
  return mul(yzx(v), zxy(v));
}

/** Solves `(M + damping I) s = b` by symmetric elimination. The damping keeps every pivot positive. */
// @inline
export function solveDamped(diagonal: v128, mixed: v128, damping: f32, b: v128): v128 {
  const perX = f32(1) / (xOf(diagonal) + damping);
  const yByX = zOf(mixed) * perX;
  const zByX = yOf(mixed) * perX;
  const yPivot = yOf(diagonal) + damping - yByX * zOf(mixed);
  const perY = f32(1) / yPivot;
  const zByY = (xOf(mixed) - yByX * yOf(mixed)) * perY;
  const yRest = yOf(b) - yByX * xOf(b);
  const zPivot = zOf(diagonal) + damping - zByX * yOf(mixed) - zByY * zByY * yPivot;
  const z = (zOf(b) - zByX * xOf(b) - zByY * yRest) / zPivot;
  const y = yRest * perY - zByY * z;
  return vector(xOf(b) * perX - yByX * y - zByX * z, y, z);
}
