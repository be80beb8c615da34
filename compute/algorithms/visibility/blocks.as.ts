// What the loops over a block of points share. Each goes in stages, with arrays in `scratch` between them: one long loop
// would wait on its own chain of results, and on every cache miss in turn.
import { add, joinHigh, joinLow, splat, zipHigh, zipLow } from '../../parallel/lanes.as.ts';

/** One axis, from 0 to 2, of four x, y, z triples. The compiler shares the work among the three. */
export function axisOfFour(triples: usize, axis: i32): v128 {
  return columnOf(v128.load(triples), v128.load(triples, 12), v128.load(triples, 24), v128.load(triples, 36), axis);
}

/** One lane of each of four vectors. */
export function columnOf(a: v128, b: v128, c: v128, d: v128, lane: i32): v128 {
  const first = lane < 2 ? zipLow(a, b) : zipHigh(a, b);
  const second = lane < 2 ? zipLow(c, d) : zipHigh(c, d);
  return lane & 1 ? joinHigh(first, second) : joinLow(first, second);
}

/** `whole` of whole.wgsl: a true conversion must saturate, which takes V8 six instructions. */
export function whole(lanes: v128): v128 {
  return i32x4.sub(add(lanes, splat(12582912)), i32x4.splat(0x4b400000));
}

/** Whether each lane is from `least` up to `end`. */
export function isWithin(lanes: v128, least: v128, end: v128): v128 {
  return v128.and(f32x4.ge(lanes, least), f32x4.lt(lanes, end));
}

/** The points that go through the stages together, so that their arrays stay in the first cache. */
export const STAGED = 256;
/** From one of those arrays to the next. */
export const ARRAY: usize = 4 * STAGED + 64;

/** Writes a bit for each of an array of comparisons, and zeros up to the next multiple of 16. */
export function packBits(answers: usize, count: i32, into: usize): void {
  for (let point = 0; point < count; point += 16, answers += 64) {
    const some = i16x8.narrow_i32x4_s(v128.load(answers), v128.load(answers, 16));
    const others = i16x8.narrow_i32x4_s(v128.load(answers, 32), v128.load(answers, 48));
    store<u16>(
      into + point / 8,
      i8x16.bitmask(i8x16.narrow_i16x8_s(some, others)) & ((1 << min(16, count - point)) - 1),
    );
  }
}
