import { add, div, highs, lows, mul, splat, sub } from '../../../parallel/lanes.as';
import { rounded, scaled } from '../vectors.as';

/** Of positive values, by the series of 2 artanh and of exp. It gives no less than 2^-100. */
export function power(base: v128, exponent: f32): v128 {
  const octave = i32x4.shr_s(i32x4.sub(base, splat(Mathf.SQRT1_2)), 23);
  const rest = i32x4.sub(base, i32x4.shl(octave, 23));
  const ratio = div(sub(rest, splat(1)), add(rest, splat(1)));
  const square = mul(ratio, ratio);
  const series = horner(square, 1, horner(square, 1.0 / 3, horner(square, 1.0 / 5, splat(1.0 / 7))));
  const log = add(f32x4.convert_i32x4_s(octave), scaled(mul(ratio, series), 2 / Mathf.LN2));
  const wanted = lows(highs(scaled(log, exponent), splat(-100)), splat(100));
  const x = scaled(sub(wanted, f32x4.nearest(wanted)), Mathf.LN2);
  const tail = horner(x, 1.0 / 6, horner(x, 1.0 / 24, horner(x, 1.0 / 120, splat(1.0 / 720))));
  return i32x4.add(horner(x, 1, horner(x, 1, horner(x, 0.5, tail))), i32x4.shl(rounded(wanted), 23));
}

function horner(x: v128, term: f32, higher: v128): v128 {
  return add(splat(term), mul(x, higher));
}
