// The items that follow a point's core: colour, near infrared and extra bytes. Each goes byte by byte. In reading, an
// item starts as a copy of the one that predicts it.
import { codeSymbol } from './stream.as';

const NOT_GREY: u32 = 64;
export const COLOR_SLOTS: usize = 7;
export const INFRARED_SLOTS: usize = 3;

/** A bit for each of `count` bytes that differs. */
function changedBytes(item: usize, last: usize, count: u32): u32 {
  return i8x16.bitmask(i8x16.ne(v128.load64_zero(item), v128.load64_zero(last))) & ((1 << count) - 1);
}

export function codeByte<Way>(stream: usize, slot: usize, at: usize, prediction: i32): void {
  store<u8>(at, prediction + codeSymbol<Way>(stream, slot, 256, (i32(load<u8>(at)) - prediction) & 255));
}

function correct<Way>(stream: usize, slots: usize, item: usize, last: usize, byte: usize, expectedChange: i32): void {
  const prediction = max(0, min(255, i32(load<u8>(last + byte)) + expectedChange));
  inline.always(codeByte<Way>(stream, slots + 4 + 4 * byte, item + byte, prediction));
}

/** Green is expected to change as red did, and blue as the mean of the two. Low and high bytes are kept apart. */
export function codeColor<Way>(stream: usize, slots: usize, item: usize, last: usize): void {
  const given = isSigned<Way>() ? 0 : changedBytes(item, last, 6) | (changedBytes(item, item + 2, 4) ? NOT_GREY : 0);
  const changes = codeSymbol<Way>(stream, slots, 2 * NOT_GREY, given);
  if (changes & 1) inline.always(correct<Way>(stream, slots, item, last, 0, 0));
  if (changes & 2) inline.always(correct<Way>(stream, slots, item, last, 1, 0));
  if (!(changes & NOT_GREY)) {
    store<u32>(item, u32(load<u16>(item)) * 0x10001, 2);
    return;
  }
  for (let red: usize = 0; red < 2; red++) {
    const redChange = i32(load<u8>(item + red)) - i32(load<u8>(last + red));
    if (changes & (4 << red)) inline.always(correct<Way>(stream, slots, item, last, red + 2, redChange));
    const greenChange = i32(load<u8>(item + red, 2)) - i32(load<u8>(last + red, 2));
    if (changes & (16 << red))
      inline.always(correct<Way>(stream, slots, item, last, red + 4, (redChange + greenChange) / 2));
  }
}

export function codeInfrared<Way>(stream: usize, slots: usize, item: usize, last: usize): void {
  const changes = codeSymbol<Way>(stream, slots, 4, changedBytes(item, last, 2));
  if (changes & 1) codeByte<Way>(stream, slots + 4, item, load<u8>(last));
  if (changes & 2) codeByte<Way>(stream, slots + 8, item + 1, load<u8>(last, 1));
}
