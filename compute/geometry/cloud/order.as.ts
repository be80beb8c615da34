// Puts whole records in another order. A tagged record is followed by its uint32 place in the source file.
import { copyBytes } from './fields.as';

const TOUCHED_RECORDS: usize = 256;
const DIGIT_BITS: u32 = 12;
const DIGIT_MASK: u32 = (1 << DIGIT_BITS) - 1;
const INDEX_BITS: u32 = 32 - DIGIT_BITS;

/** Returns the count as it was. */
function bump(count: usize, by: u32): u32 {
  const before = load<u32>(count);
  store<u32>(count, before + by);
  return before;
}

export function fillSequence(to: usize, count: u32): void {
  for (let at: u32 = 0; at < count; at++) store<u32>(to + 4 * at, at);
}

export function isAscending(values: usize, count: usize): bool {
  const last = values + 4 * count - 4;
  while (values < last && load<u32>(values) <= load<u32>(values, 4)) values += 4;
  return values >= last;
}

export function shiftRight(values: usize, count: usize, bits: i32, to: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 16) v128.store(to + at, i32x4.shr_u(v128.load(values + at), bits));
}

export function countKeys(keys: usize, count: usize, counts: usize): void {
  for (const end = keys + 4 * count; keys < end; keys += 4) inline.always(bump(counts + 4 * load<u32>(keys), 1));
}

/** Copies each record to the address that `next` has for its key, and moves that on. */
export function dealRecords(records: usize, size: usize, keys: usize, count: usize, next: usize): void {
  for (const end = keys + 4 * count; keys < end; keys += 4, records += size) {
    const to = inline.always(bump(next + 4 * load<u32>(keys), size));
    inline.always(copyBytes(to, records, size));
  }
}

/** The same, tagging them from `index` on. */
export function dealAndTag(records: usize, stride: usize, keys: usize, count: usize, next: usize, index: u32): void {
  for (const end = keys + 4 * count; keys < end; keys += 4, records += stride, index++) {
    const to = inline.always(bump(next + 4 * load<u32>(keys), stride + 4));
    inline.always(copyBytes(to, records, stride));
    store<u32>(to + stride, index);
  }
}

export function gatherRecords(records: usize, size: usize, order: usize, count: usize, to: usize): void {
  for (const end = order + 4 * count; order < end; ) {
    const stop = min(end, order + 4 * TOUCHED_RECORDS);
    // A processor waits on many addresses at once only in a short loop.
    let touched = 0;
    for (let at = order; at < stop; at += 4) {
      const from = records + size * load<u32>(at);
      touched ^= load<u8>(from) ^ load<u8>(from + size - 1);
    }
    store<u8>(to, touched);
    for (; order < stop; order += 4, to += size) inline.always(copyBytes(to, records + size * load<u32>(order), size));
  }
}

/** Puts each tagged record, less its tag, at the place that the tag's bits in `mask` give. */
export function placeByTag(records: usize, stride: usize, count: usize, mask: u32, to: usize): void {
  for (const end = records + count * (stride + 4); records < end; records += stride + 4) {
    const place = load<u32>(records + stride) & mask;
    inline.always(copyBytes(to + stride * place, records, stride));
  }
}

export function markTags(records: usize, stride: usize, count: usize, mask: u32, marks: usize): void {
  for (const end = records + count * (stride + 4); records < end; records += stride + 4)
    store<u8>(marks + (load<u32>(records + stride) & mask), 1);
}

/** Moves the records that are marked to the front. */
export function closeGaps(records: usize, stride: usize, count: usize, marks: usize): void {
  let to = records;
  for (const end = marks + count; marks < end; marks++, records += stride) {
    if (!load<u8>(marks)) continue;
    inline.always(copyBytes(to, records, stride));
    to += stride;
  }
}

// A stable radix sort of 24-bit codes. A code's high digit shares a word with its index, so each pass moves one array.

/** `starts` gets where each low digit begins, and after those each high digit. */
export function findDigitStarts(codes: usize, count: usize, starts: usize): void {
  const highs = starts + (4 << DIGIT_BITS);
  memory.fill(starts, 0, 8 << DIGIT_BITS);
  for (const end = codes + 4 * count; codes < end; codes += 4) {
    const code = load<u32>(codes);
    inline.always(bump(starts + 4 * (code & DIGIT_MASK), 1));
    inline.always(bump(highs + 4 * (code >> DIGIT_BITS), 1));
  }
  for (let at: usize = 0, low: u32 = 0, high: u32 = 0; at <= 4 * DIGIT_MASK; at += 4) {
    const lows = load<u32>(starts + at);
    store<u32>(starts + at, low);
    low += lows;
    const tops = load<u32>(highs + at);
    store<u32>(highs + at, high);
    high += tops;
  }
}

export function sortByLowDigit(codes: usize, first: u32, end: u32, starts: usize, words: usize): void {
  for (let index = first; index < end; index++) {
    const code = load<u32>(codes + 4 * index);
    const place = inline.always(bump(starts + 4 * (code & DIGIT_MASK), 1));
    store<u32>(words + 4 * place, ((code >> DIGIT_BITS) << INDEX_BITS) | index);
  }
}

export function sortByHighDigit(words: usize, first: u32, end: u32, starts: usize, order: usize): void {
  for (let at = first; at < end; at++) {
    const word = load<u32>(words + 4 * at);
    const place = inline.always(bump(starts + (4 << DIGIT_BITS) + 4 * (word >> INDEX_BITS), 1));
    store<u32>(order + 4 * place, word & ((1 << INDEX_BITS) - 1));
  }
}
