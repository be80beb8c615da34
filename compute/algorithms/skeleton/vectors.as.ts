// A point or a vector as four float32 lanes: its x, y and z, and a zero.
import { add, div, mul, splat } from '../../parallel/lanes.as';
import { length } from '../../parallel/vectors.as.ts';

export function scaled(a: v128, by: f32): v128 {
  return mul(a, f32x4.splat(by));
}

export function unit(a: v128): v128 {
  return div(a, splat(length(a)));
}

/** To the nearest integers, for values under four million. It is quicker than a conversion, which must saturate. */
export function rounded(a: v128): v128 {
  const shift = splat(12582912);
  return i32x4.sub(add(a, shift), shift);
}
