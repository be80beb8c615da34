// Arrays are addresses in the heap, and zero stands for one that is absent.

export const NONE = -1;

/** This thread's own working memory, of `SCRATCH_BYTES`. These are the offsets of its parts. */
export let scratch: usize = 0;
export const SCRATCH_CORNERS = 0;
export const SCRATCH_BINS = 512;
export const SCRATCH_FANS = SCRATCH_BINS + 3 * 8192;
export const SCRATCH_NEIGHBOURS = SCRATCH_FANS + 17_408;
export const SCRATCH_EDITS = SCRATCH_NEIGHBOURS + 2048;
export const SCRATCH_PAIRS = SCRATCH_EDITS + 20_480;
export const SCRATCH_CANDIDATES = SCRATCH_PAIRS + 3 * 8256;
export const SCRATCH_OFFERS = SCRATCH_CANDIDATES + 65_536;
export const SCRATCH_BYTES = SCRATCH_OFFERS + 81_920;

export function intAt(array: usize, index: i32): i32 {
  return load<i32>(array + (index << 2));
}

export function setInt(array: usize, index: i32, value: i32): void {
  store<i32>(array + (index << 2), value);
}

export function floatAt(array: usize, index: i32): f32 {
  return load<f32>(array + (index << 2));
}

export function setFloat(array: usize, index: i32, value: f32): void {
  store<f32>(array + (index << 2), value);
}

/** An absent map leaves every number as it is. */
export function mapped(map: usize, index: i32): i32 {
  return map === 0 ? index : intAt(map, index);
}

export function fillBytes(at: usize, value: u8, bytes: usize): void {
  memory.fill(at, value, bytes);
}

export function copyBytes(to: usize, from: usize, bytes: usize): void {
  memory.copy(to, from, bytes);
}

/** `mix32` in core/random.ts. */
export function scramble(value: u32): u32 {
  const first = (value ^ (value >> 16)) * 0x85ebca6b;
  const second = (first ^ (first >> 13)) * 0xc2b2ae35;
  return second ^ (second >> 16);
}

export let randomState: u32 = 0;

/** From zero up to one. */
export function random(): f32 {
  randomState += 0x9e3779b9;
  return f32(scramble(randomState) >> 8) / 16_777_216;
}

export function randomIndex(count: i32): i32 {
  return min(count - 1, i32(random() * f32(count)));
}

/**
 * Numbers `values` afresh, in order of first use, and returns how many differ. `fresh` has a zero for each old number,
 * and `firsts` gets the place where each new one is first used.
 */
export function renumber(values: usize, count: i32, fresh: usize, firsts: usize): i32 {
  let distinct = 0;
  for (let place = 0; place < count; place++) {
    const value = intAt(values, place);
    const known = intAt(fresh, value);
    setInt(firsts, distinct, place);
    distinct += i32(known === 0);
    const number = select(distinct, known, known === 0);
    setInt(fresh, value, number);
    setInt(values, place, number - 1);
  }
  return distinct;
}

export function gatherItems(to: usize, from: usize, words: i32, order: usize, count: i32): void {
  for (let place = 0; place < count; place++) {
    const first = words * intAt(order, place);
    for (let word = 0; word < words; word++) setInt(to, words * place + word, intAt(from, first + word));
  }
}

const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;

/** A stable radix sort of entries of a value and then a key, from `entries` to `sorted`. It spoils `entries`. */
export function sortEntries(entries: usize, sorted: usize, count: i32): void {
  const bins = scratch + SCRATCH_BINS;
  memory.fill(bins, 0, 3 * 4 * DIGITS);
  for (let place = 0; place < count; place++) {
    const key = load<u32>(entries + 8 * place, 4);
    takeFrom(bins, key & (DIGITS - 1));
    takeFrom(bins, DIGITS + ((key >> DIGIT_BITS) & (DIGITS - 1)));
    takeFrom(bins, 2 * DIGITS + (key >> (2 * DIGIT_BITS)));
  }
  for (let digit = 0; digit < 3; digit++) {
    const starts = bins + 4 * DIGITS * digit;
    const from = digit === 1 ? sorted : entries;
    const to = digit === 1 ? entries : sorted;
    toStarts(starts, DIGITS);
    for (let place = 0; place < count; place++) {
      const entry = load<u64>(from + 8 * place);
      store<u64>(to + 8 * takeFrom(starts, i32(entry >> (32 + DIGIT_BITS * digit)) & (DIGITS - 1)), entry);
    }
  }
}

/** Returns a counter's value, and adds one to it. */
export function takeFrom(counters: usize, index: i32): i32 {
  const value = intAt(counters, index);
  setInt(counters, index, value + 1);
  return value;
}

/** Replaces each count by the sum of those before it. */
export function toStarts(counts: usize, length: i32): void {
  for (let index = 0, sum = 0; index < length; index++) {
    const count = intAt(counts, index);
    setInt(counts, index, sum);
    sum += count;
  }
}

export function countKeysUpTo(keys: usize, count: i32, most: u32): i32 {
  let found = 0;
  for (let place = 0; place < count; place++) found += i32(u32(intAt(keys, place)) <= most);
  return found;
}

/** The key that would be at `rank`, from one, if they were sorted. It is found a digit at a time. */
export function keyOfRank(keys: usize, count: i32, rank: i32): u32 {
  const bins = scratch + SCRATCH_BINS;
  let found: u32 = 0;
  let left = rank;
  for (let shift = 2 * DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
    memory.fill(bins, 0, 4 * DIGITS);
    for (let place = 0; place < count; place++) {
      const digit = (u32(intAt(keys, place)) ^ found) >> shift;
      if (digit < u32(DIGITS)) takeFrom(bins, digit);
    }
    let digit = 0;
    for (; intAt(bins, digit) < left; digit++) left -= intAt(bins, digit);
    found |= digit << shift;
  }
  return found;
}
