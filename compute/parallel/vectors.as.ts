// One vector to a value: x, y and z in the first three lanes. `dot` and `length` ignore the last.
import { add, mul, sub } from './lanes.as.ts';

export function vector(x: f32, y: f32, z: f32): v128 {
  return f32x4(x, y, z, 0);
}

export function xOf(v: v128): f32 {
  return f32x4.extract_lane(v, 0);
}

export function yOf(v: v128): f32 {
  return f32x4.extract_lane(v, 1);
}

export function zOf(v: v128): f32 {
  return f32x4.extract_lane(v, 2);
}

export function wOf(v: v128): f32 {
  return f32x4.extract_lane(v, 3);
}

export function withW(v: v128, w: f32): v128 {
  return f32x4.replace_lane(v, 3, w);
}

export function yzx(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 1, 2, 0, 3);
}

export function zxy(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 2, 0, 1, 3);
}

export function sumOf(v: v128): f32 {
  return xOf(add(add(v, yzx(v)), zxy(v)));
}

export function dot(a: v128, b: v128): f32 {
  return sumOf(mul(a, b));
}

export function cross(a: v128, b: v128): v128 {
  return yzx(sub(mul(a, yzx(b)), mul(yzx(a), b)));
}

export function length(v: v128): f32 {
  return sqrt(dot(v, v));
}
