// Steps in x and y are predicted by the median of recent ones, and z by the last return that was as far from its pulse's end.
import { codeInteger, INTEGER_BYTES, lastSize } from './stream.as';

/** Five values in ascending order, then 4 if the least is the next to make way. */
const WINDOW_BYTES: usize = 32;
const RETURN_CONTEXTS = 16;
const HEIGHT_CONTEXTS = 8;
const HEIGHTS: usize = 2 * RETURN_CONTEXTS * WINDOW_BYTES;
const X: usize = HEIGHTS + 4 * HEIGHT_CONTEXTS;
const Y: usize = X + INTEGER_BYTES;
const Z: usize = Y + INTEGER_BYTES;
export const POSITION_BYTES: usize = Z + INTEGER_BYTES;

export function startPositions(state: usize, height: i32): void {
  for (let level = 0; level < HEIGHT_CONTEXTS; level++) store<i32>(state + HEIGHTS + 4 * level, height);
}

/** A value takes the place of the window's greatest or least, and the end changes when it falls on that end's side. */
function slide(window: usize, value: i32): void {
  const median = load<i32>(window, 8);
  const end = load<u32>(window, 20);
  const kept = v128.load(window + end);
  const below = i32x4.shuffle(kept, i32x4.splat(i32.MIN_VALUE), 4, 0, 1, 2);
  v128.store(window, i32x4.max_s(below, i32x4.min_s(kept, i32x4.splat(value))));
  store<i32>(window, max(i32x4.extract_lane(kept, 3), value), 16);
  store<u32>(window, 4 * (u32(value > median) | (u32(value === median) & u32(!end))), 20);
}

/** There is no stream of `heights` where they never change. */
export function codePosition<Way>(
  plan: usize,
  heights: usize,
  state: usize,
  record: usize,
  last: usize,
  context: u32,
  returnNumber: i32,
  returns: i32,
): void {
  const single = u32(returns === 1);
  const forX = state + 2 * WINDOW_BYTES * context;
  const forY = forX + WINDOW_BYTES;
  const stepX = codeInteger<Way>(plan, state + X, 32, single, load<i32>(forX, 8), load<i32>(record) - load<i32>(last));
  const sizeX = lastSize;
  const contextY = single + (min<u32>(sizeX, 20) & ~1);
  const stepY = codeInteger<Way>(
    plan,
    state + Y,
    32,
    contextY,
    load<i32>(forY, 8),
    load<i32>(record, 4) - load<i32>(last, 4),
  );
  store<i32>(record, load<i32>(last) + stepX);
  store<i32>(record, load<i32>(last, 4) + stepY, 4);
  inline.always(slide(forX, stepX));
  inline.always(slide(forY, stepY));
  if (!heights) return;
  const level = state + HEIGHTS + 4 * min(abs(returns - returnNumber), HEIGHT_CONTEXTS - 1);
  const contextZ = single + (min<u32>((sizeX + lastSize) >> 1, 18) & ~1);
  const height = codeInteger<Way>(heights, state + Z, 32, contextZ, load<i32>(level), load<i32>(record, 8));
  store<i32>(level, height);
  store<i32>(record, height, 8);
}
