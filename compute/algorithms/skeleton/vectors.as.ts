// A point or a vector as four float32 lanes: its x, y and z, and a zero.
import { add, div, mul, splat, sub } from '../../parallel/lanes.as';

export function scaled(a: v128, by: f32): v128 {
  return mul(a, f32x4.splat(by));
}

export function vector(x: f32, y: f32, z: f32): v128 {
  return f32x4(x, y, z, 0);
}

export function xOf(a: v128): f32 {
  return f32x4.extract_lane(a, 0);
}

export function yOf(a: v128): f32 {
  return f32x4.extract_lane(a, 1);
}

export function zOf(a: v128): f32 {
  return f32x4.extract_lane(a, 2);
}

export function wOf(a: v128): f32 {
  return f32x4.extract_lane(a, 3);
}

export function withW(a: v128, w: f32): v128 {
  return f32x4.replace_lane(a, 3, w);
}

export function dot(a: v128, b: v128): f32 {
  const products = mul(a, b);
  return xOf(products) + yOf(products) + zOf(products);
}

export function cross(a: v128, b: v128): v128 {
  const turned = sub(mul(a, f32x4.shuffle(b, b, 1, 2, 0, 3)), mul(f32x4.shuffle(a, a, 1, 2, 0, 3), b));
  return f32x4.shuffle(turned, turned, 1, 2, 0, 3);
}

export function length(a: v128): f32 {
  return sqrt(dot(a, a));
}

export function unit(a: v128): v128 {
  return div(a, splat(length(a)));
}

/** To the nearest integers, for values under four million. It is quicker than a conversion, which must saturate. */
export function rounded(a: v128): v128 {
  const shift = splat(12582912);
  return i32x4.sub(add(a, shift), shift);
}
