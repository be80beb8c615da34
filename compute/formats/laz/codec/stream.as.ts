// One stream of arithmetic coding: each value narrows a 32-bit interval, whose settled bytes are shifted out. Streams lie
// backwards in memory, which makes their big-endian numbers plain loads and stores.
//
// Each `code` function is compiled twice. `Writing` writes its last argument, `Reading` ignores it, and both return the value.
import {
  BIT_SHIFT,
  bitModelAt,
  countBit,
  countSymbol,
  GROUP_STARTS,
  LIKELY,
  LIKELY_END,
  LIKELY_START,
  NO_START,
  STARTS,
  SYMBOL_SHIFT,
  symbolModelAt,
  takeZeros,
  ZERO_FRACTION,
} from './models.as';

/** Told apart by `isSigned`, which the compiler answers. */
export type Reading = i32;
export type Writing = u32;

/** In reading, the value within the interval. In writing, the interval's low end, under the last four bytes. */
const VALUE: usize = 0;
const WIDTH: usize = 8;
const AT: usize = 12;
/** In reading, the address that is never passed. In writing, the address after the first byte. */
const LIMIT: usize = 16;
const STREAM_BYTES: usize = 20;
const MIN_WIDTH: u32 = 1 << 24;
/** A sound stream is never read so far past its end. */
const OVERRUN_BYTES: usize = 24;
/** More raw bits than this go in two steps. */
const MAX_RAW_BITS: u32 = 19;
/** A difference's bits beyond this many go raw. */
const MODELLED_BITS: u32 = 8;
/** An integer coder has slots for the differences of each size, and then for the sizes in each context. */
const SIZE_SLOTS: usize = 4 * 32;
export const INTEGER_BYTES: usize = SIZE_SLOTS + 4 * 22;

function reverse(first: usize, end: usize): void {
  const backwards = i8x16(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
  for (; first + 32 <= end; first += 16, end -= 16) {
    const front = v128.load(first);
    v128.store(first, i8x16.swizzle(v128.load(end - 16), backwards));
    v128.store(end - 16, i8x16.swizzle(front, backwards));
  }
  for (; first + 1 < end; first++, end--) {
    const front = load<u8>(first);
    store<u8>(first, load<u8>(end - 1));
    store<u8>(end - 1, front);
  }
}

function newStream(at: usize, limit: usize): usize {
  const stream = takeZeros(STREAM_BYTES);
  store<u32>(stream, -1, WIDTH);
  store<u32>(stream, at, AT);
  store<u32>(stream, limit, LIMIT);
  return stream;
}

/** It takes the 32 bytes before `first` too. */
export function openReader(first: usize, end: usize): usize {
  memory.fill(first - 32, 0, 32);
  reverse(first, end);
  const stream = newStream(end - 8, first - OVERRUN_BYTES);
  store<u32>(stream, load<u32>(end - 4), VALUE);
  return stream;
}

export function isOverrun(stream: usize): bool {
  return load<u32>(stream, AT) === load<u32>(stream, LIMIT);
}

/** Its bytes will end at `end`, and it takes four more. */
export function openWriter(end: usize): usize {
  return newStream(end - 4, end);
}

/** Returns the number of bytes. A reader is four bytes ahead, and takes the next stream to start where it stopped. */
export function closeWriter(stream: usize): usize {
  const isWide = load<u32>(stream, WIDTH) > 2 * MIN_WIDTH;
  if (isWide) narrow<Writing>(stream, MIN_WIDTH, MIN_WIDTH >> 1);
  else narrow<Writing>(stream, MIN_WIDTH >> 1, MIN_WIDTH >> 9);
  store<u32>(load<u32>(stream, AT), 0);
  const first = load<u32>(stream, AT) + (isWide ? 1 : 2);
  reverse(first, load<u32>(stream, LIMIT));
  return load<u32>(stream, LIMIT) - first;
}

function carry(at: usize): void {
  for (; load<u8>(at) === 255; at++) store<u8>(at, 0);
  store<u8>(at, load<u8>(at) + 1);
}

function narrow<Way>(stream: usize, from: u32, width: u32): void {
  const shift = clz(width) & 24;
  const at = load<u32>(stream, AT);
  store<u32>(stream, width << shift, WIDTH);
  if (isSigned<Way>()) {
    const window = (u64(load<u32>(stream, VALUE) - from) << 32) | u64(load<u32>(at));
    store<u32>(stream, u32((window << shift) >> 32), VALUE);
    store<u32>(stream, max(at - (shift >> 3), load<u32>(stream, LIMIT)), AT);
  } else {
    const low = load<u64>(stream, VALUE) + u64(from);
    if (low < u64(from)) carry(at + 8);
    store<u64>(at, low);
    store<u64>(stream, low << shift, VALUE);
    store<u32>(stream, at - (shift >> 3), AT);
  }
}

/** How many of sixteen starts are at or below the share. */
function rankAmong(starts: usize, shares: v128): u32 {
  const low = i16x8.le_u(v128.load(starts), shares);
  return popcnt(i8x16.bitmask(i8x16.narrow_i16x8_s(low, i16x8.le_u(v128.load(starts, 16), shares))));
}

/** A reader's time goes in waiting for this search, so a short row is searched in one step. */
function symbolOf(model: usize, symbols: u32, share: u32): u32 {
  const shares = i16x8.splat(i16(min(share, NO_START - 1)));
  if (symbols <= 33)
    return inline.always(rankAmong(model + STARTS + 2, shares)) + inline.always(rankAmong(model + STARTS + 34, shares));
  let group = inline.always(rankAmong(model + GROUP_STARTS, shares));
  if (group === 16) group += rankAmong(model + GROUP_STARTS + 32, shares);
  return 16 * group + inline.always(rankAmong(model + STARTS + 32 * group, shares)) - 1;
}

export function codeSymbol<Way>(stream: usize, slot: usize, symbols: u32, symbol: u32): u32 {
  const model = inline.always(symbolModelAt(slot, symbols));
  const width = load<u32>(stream, WIDTH);
  const unit = width >> SYMBOL_SHIFT;
  let from = isSigned<Way>() ? load<u32>(model, LIKELY_START) * unit : 0;
  let share = isSigned<Way>() ? load<u32>(model, LIKELY_END) * unit - from : 0;
  if (isSigned<Way>() && load<u32>(stream, VALUE) - from < share) symbol = load<u32>(model, LIKELY);
  else {
    if (isSigned<Way>()) symbol = inline.always(symbolOf(model, symbols, load<u32>(stream, VALUE) / unit));
    const next = u32(load<u16>(model + 2 * symbol, STARTS + 2));
    from = u32(load<u16>(model + 2 * symbol, STARTS)) * unit;
    share = select<u32>(width, next * unit, next === NO_START) - from;
  }
  inline.always(narrow<Way>(stream, from, share));
  inline.always(countSymbol(model, symbol));
  return symbol;
}

function codeBit<Way>(stream: usize, slot: usize, bit: u32): u32 {
  const model = bitModelAt(slot);
  const width = load<u32>(stream, WIDTH);
  const split = load<u32>(model, ZERO_FRACTION) * (width >> BIT_SHIFT);
  if (isSigned<Way>()) bit = u32(load<u32>(stream, VALUE) >= split);
  inline.always(narrow<Way>(stream, split & -bit, select<u32>(width - split, split, bit)));
  inline.always(countBit(model, bit));
  return bit;
}

function codeFewBits<Way>(stream: usize, bits: u32, value: u32): u32 {
  const unit = load<u32>(stream, WIDTH) >> bits;
  value = (isSigned<Way>() ? load<u32>(stream, VALUE) / unit : value) & ((1 << bits) - 1);
  inline.always(narrow<Way>(stream, value * unit, unit));
  return value;
}

/** The lowest `bits` of a value, all taken as equally likely. */
export function codeRaw<Way>(stream: usize, bits: u32, value: u32): u32 {
  if (bits <= MAX_RAW_BITS) return inline.always(codeFewBits<Way>(stream, bits, value));
  const low = codeFewBits<Way>(stream, 16, value);
  return low | (codeFewBits<Way>(stream, bits - 16, value >> 16) << 16);
}

/** The number of bits in the last integer's difference, which is the context of some other values. */
export let lastSize: u32 = 0;

/** An integer of `bits` bits, as its difference from a prediction: first how many bits that has, then which it is. */
export function codeInteger<Way>(
  stream: usize,
  coder: usize,
  bits: u32,
  context: u32,
  prediction: i32,
  value: i32,
): i32 {
  const difference = ((value - prediction) << (32 - bits)) >> (32 - bits);
  const size = inline.always(
    codeSymbol<Way>(
      stream,
      coder + SIZE_SLOTS + 4 * context,
      bits + 1,
      32 - clz(select(difference - 1, -difference, difference > 0)),
    ),
  );
  lastSize = size;
  if (size === 0) return prediction + codeBit<Way>(stream, coder, difference);
  if (size === 32) return prediction + i32.MIN_VALUE;
  const mask: i32 = (1 << size) - 1;
  const given: u32 = difference - 1 + ((mask + 1) & ((difference - 1) >> 31));
  const rawBits = size - min(size, MODELLED_BITS);
  let code = inline.always(codeSymbol<Way>(stream, coder + 4 * size, 1 << (size - rawBits), given >> rawBits));
  if (rawBits) code = (code << rawBits) | inline.always(codeRaw<Way>(stream, rawBits, given));
  // The upper half of the codes are the positive differences.
  return isSigned<Way>() ? prediction + code + 1 - ((mask + 1) & ((code >> (size - 1)) - 1)) : value;
}
