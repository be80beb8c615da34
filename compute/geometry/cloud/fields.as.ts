// Moves one field of many records, between records, columns and planes. A plane is a row of float64 values.

/** These follow `TYPE_CODES` in kernels.ts. */
export enum Type {
  Int8,
  Uint8,
  Int16,
  Uint16,
  Int32,
  Uint32,
  Int64,
  Uint64,
  Float32,
  Float64,
}

/** Added to a whole number, it leaves that number in the low bits of the sum. */
export const TO_LOW_BITS: f64 = 6755399441055744;

/** The last piece may overlap the one before, so nothing is written past the end. */
export function copyBytes(to: usize, from: usize, size: usize): void {
  if (size >= 16) {
    v128.store(to, v128.load(from));
    for (let at: usize = 16; at + 16 < size; at += 16) v128.store(to + at, v128.load(from + at));
    v128.store(to + size - 16, v128.load(from + size - 16));
  } else if (size >= 8) {
    store<u64>(to, load<u64>(from));
    store<u64>(to + size - 8, load<u64>(from + size - 8));
  } else if (size >= 4) {
    store<u32>(to, load<u32>(from));
    store<u32>(to + size - 4, load<u32>(from + size - 4));
  } else {
    for (let at: usize = 0; at < size; at++) store<u8>(to + at, load<u8>(from + at));
  }
}

function copyEach<T>(from: usize, fromStep: usize, to: usize, toStep: usize, count: i32): void {
  for (; count >= 4; count -= 4, from += 4 * fromStep, to += 4 * toStep) {
    store<T>(to, load<T>(from));
    store<T>(to + toStep, load<T>(from + fromStep));
    store<T>(to + 2 * toStep, load<T>(from + 2 * fromStep));
    store<T>(to + 3 * toStep, load<T>(from + 3 * fromStep));
  }
  for (; count > 0; count--, from += fromStep, to += toStep) store<T>(to, load<T>(from));
}

/** For a size between one and two of `T`, as two pieces that overlap. */
function copyInTwo<T>(from: usize, fromStep: usize, to: usize, toStep: usize, size: usize, count: i32): void {
  const second = size - sizeof<T>();
  if (!second) {
    copyEach<T>(from, fromStep, to, toStep, count);
    return;
  }
  for (const end = to + count * toStep; to < end; from += fromStep, to += toStep) {
    store<T>(to, load<T>(from));
    store<T>(to + second, load<T>(from + second));
  }
}

export function copyField(from: usize, fromStep: usize, to: usize, toStep: usize, size: usize, count: i32): void {
  for (; size > 32; size -= 16, from += 16, to += 16) copyEach<v128>(from, fromStep, to, toStep, count);
  if (size >= 16) copyInTwo<v128>(from, fromStep, to, toStep, size, count);
  else if (size >= 8) copyInTwo<u64>(from, fromStep, to, toStep, size, count);
  else if (size >= 4) copyInTwo<u32>(from, fromStep, to, toStep, size, count);
  else if (size >= 2) copyInTwo<u16>(from, fromStep, to, toStep, size, count);
  else copyEach<u8>(from, fromStep, to, toStep, count);
}

export function copyRun(from: usize, to: usize, size: usize): void {
  for (; size >= 32; size -= 16, from += 16, to += 16) v128.store(to, v128.load(from));
  copyBytes(to, from, size);
}

/** Takes a bit field out of a column of the bytes that hold it. It writes up to 15 bytes too many. */
export function extractBits(from: usize, to: usize, shift: i32, width: i32, count: usize): void {
  const bits: i32 = (1 << width) - 1;
  const mask = i8x16.splat(i8(bits));
  for (let at: usize = 0; at < count; at += 16)
    v128.store(to + at, v128.and(i16x8.shr_u(v128.load(from + at), shift), mask));
}

export function insertBits(from: usize, to: usize, toStep: usize, shift: i32, width: i32, count: usize): void {
  const mask = (1 << width) - 1;
  for (const end = from + count; from < end; from++, to += toStep)
    store<u8>(to, i32(load<u8>(to)) | ((i32(load<u8>(from)) & mask) << shift));
}

/** Two values as float64. */
export function loadPair<T>(one: usize, other: usize): v128 {
  if (isFloat<T>() && sizeof<T>() === 8) return v128.load64_lane(other, v128.load64_zero(one), 1);
  if (isFloat<T>()) return f64x2.promote_low_f32x4(v128.load32_lane(other, v128.load32_zero(one), 1));
  if (isSigned<T>() && sizeof<T>() === 4)
    return f64x2.convert_low_i32x4_s(v128.load32_lane(other, v128.load32_zero(one), 1));
  return f64x2(f64(load<T>(one)), f64(load<T>(other)));
}

function widenEach<T>(from: usize, step: usize, to: usize, toStep: usize, count: usize, scale: f64, offset: f64): void {
  const scales = f64x2.splat(scale);
  const offsets = f64x2.splat(offset);
  for (const last = to + toStep * (count - 1); to < last; to += 2 * toStep, from += 2 * step) {
    const pair = f64x2.add(f64x2.mul(inline.always(loadPair<T>(from, from + step)), scales), offsets);
    v128.store64_lane(to, pair, 0);
    v128.store64_lane(to + toStep, pair, 1);
  }
  if (count & 1) store<f64>(to, f64(load<T>(from)) * scale + offset);
}

/** Stores `stored * scale + offset` as float64. */
export function widen(
  type: Type,
  from: usize,
  step: usize,
  to: usize,
  toStep: usize,
  count: usize,
  scale: f64,
  offset: f64,
): void {
  if (type === Type.Int32) widenEach<i32>(from, step, to, toStep, count, scale, offset);
  else if (type === Type.Float64) widenEach<f64>(from, step, to, toStep, count, scale, offset);
  else if (type === Type.Float32) widenEach<f32>(from, step, to, toStep, count, scale, offset);
  else if (type === Type.Int8) widenEach<i8>(from, step, to, toStep, count, scale, offset);
  else if (type === Type.Uint8) widenEach<u8>(from, step, to, toStep, count, scale, offset);
  else if (type === Type.Int16) widenEach<i16>(from, step, to, toStep, count, scale, offset);
  else if (type === Type.Uint16) widenEach<u16>(from, step, to, toStep, count, scale, offset);
  else if (type === Type.Uint32) widenEach<u32>(from, step, to, toStep, count, scale, offset);
  else if (type === Type.Int64) widenEach<i64>(from, step, to, toStep, count, scale, offset);
  else widenEach<u64>(from, step, to, toStep, count, scale, offset);
}

export function replaceNaN(plane: usize, count: usize, value: f64): void {
  for (const end = plane + 8 * count; plane < end; plane += 8)
    if (F64.isNaN(load<f64>(plane))) store<f64>(plane, value);
}

function storeLane<T>(to: usize, pair: v128, isSecond: bool): void {
  if (isFloat<T>() && sizeof<T>() === 4) {
    if (isSecond) v128.store32_lane(to, pair, 1);
    else v128.store32_lane(to, pair, 0);
  } else if (isFloat<T>()) store<f64>(to, isSecond ? f64x2.extract_lane(pair, 1) : f64x2.extract_lane(pair, 0));
  else store<T>(to, isSecond ? i32x4.extract_lane(pair, 2) : i32x4.extract_lane(pair, 0));
}

function narrowEach<T>(plane: usize, to: usize, step: usize, count: i32, gain: f64, scale: f64, offset: f64): void {
  const gains = f64x2.splat(gain);
  const scales = f64x2.splat(scale);
  const offsets = f64x2.splat(offset);
  const half = f64x2.splat(0.5);
  const toLowBits = f64x2.splat(TO_LOW_BITS);
  const isScaled = scale !== 1;
  for (; count > 0; count -= 2, plane += 16, to += 2 * step) {
    let pair = f64x2.sub(f64x2.mul(v128.load(plane), gains), offsets);
    if (isScaled) pair = f64x2.div(pair, scales);
    if (!isFloat<T>()) pair = f64x2.add(f64x2.floor(f64x2.add(pair, half)), toLowBits);
    else if (sizeof<T>() === 4) pair = f32x4.demote_f64x2_zero(pair);
    inline.always(storeLane<T>(to, pair, false));
    if (count > 1) inline.always(storeLane<T>(to + step, pair, true));
  }
}

/** Stores `(value * gain - offset) / scale` for each value of a plane, rounded if the type is of whole numbers. */
export function narrow(
  type: Type,
  plane: usize,
  to: usize,
  step: usize,
  count: i32,
  gain: f64,
  scale: f64,
  offset: f64,
): void {
  if (type === Type.Float64) narrowEach<f64>(plane, to, step, count, gain, scale, offset);
  else if (type === Type.Float32) narrowEach<f32>(plane, to, step, count, gain, scale, offset);
  else if (type >= Type.Int32) narrowEach<u32>(plane, to, step, count, gain, scale, offset);
  else if (type >= Type.Int16) narrowEach<u16>(plane, to, step, count, gain, scale, offset);
  else narrowEach<u8>(plane, to, step, count, gain, scale, offset);
}

function widenRange(range: usize, least: f64, greatest: f64): void {
  if (least < load<f64>(range)) store<f64>(range, least);
  if (greatest > load<f64>(range, 8)) store<f64>(range, greatest, 8);
}

function trackEach<T>(from: usize, end: usize, range: usize): void {
  for (; from < end; from += sizeof<T>()) {
    const value = f64(load<T>(from));
    if (F64.isFinite(value)) widenRange(range, value, value);
  }
}

function trackLanes<T>(from: usize, count: usize, range: usize): void {
  const end = from + count * sizeof<T>();
  const lanes = range + 16;
  if (from + 32 <= end) {
    let least = isFloat<T>() ? v128.splat<T>(<T>Infinity) : v128.load(from);
    let greatest = isFloat<T>() ? v128.neg<T>(least) : least;
    for (; from + 32 <= end; from += 32) {
      let one = v128.load(from);
      let other = v128.load(from, 16);
      if (isFloat<T>()) {
        // This makes NaN of an infinity, and the least and the greatest both pass over NaN.
        one = v128.add<T>(one, v128.sub<T>(one, one));
        other = v128.add<T>(other, v128.sub<T>(other, other));
        least = v128.pmin<T>(v128.pmin<T>(least, one), other);
        greatest = v128.pmax<T>(v128.pmax<T>(greatest, one), other);
      } else {
        least = v128.min<T>(least, v128.min<T>(one, other));
        greatest = v128.max<T>(greatest, v128.max<T>(one, other));
      }
    }
    v128.store(lanes, least);
    v128.store(lanes, greatest, 16);
    trackEach<T>(lanes, lanes + 32, range);
  }
  trackEach<T>(from, end, range);
}

/** Widens two float64 at `range` to a column's least and greatest finite value. The 32 bytes after them are scratch. */
export function trackRange(type: Type, from: usize, count: usize, range: usize): void {
  if (type === Type.Float64) trackLanes<f64>(from, count, range);
  else if (type === Type.Float32) trackLanes<f32>(from, count, range);
  else if (type === Type.Int8) trackLanes<i8>(from, count, range);
  else if (type === Type.Uint8) trackLanes<u8>(from, count, range);
  else if (type === Type.Int16) trackLanes<i16>(from, count, range);
  else if (type === Type.Uint16) trackLanes<u16>(from, count, range);
  else if (type === Type.Int32) trackLanes<i32>(from, count, range);
  else if (type === Type.Uint32) trackLanes<u32>(from, count, range);
  else if (type === Type.Int64) trackEach<i64>(from, from + 8 * count, range);
  else trackEach<u64>(from, from + 8 * count, range);
}

/** Gives each of `size` bytes at `varying` the bits that are not the same in all the records. */
export function findVarying(records: usize, step: usize, size: usize, count: usize, varying: usize): void {
  for (const last = varying + size; varying < last; varying += 16, records += 16) {
    const first = v128.load(records);
    let bits = i32x4.splat(0);
    for (let at = records, end = records + count * step; at < end; at += step)
      bits = v128.or(bits, v128.xor(v128.load(at), first));
    v128.store(varying, bits);
  }
}

export function clear(at: usize, size: usize): void {
  memory.fill(at, 0, size);
}

/** Fills a column with copies of its first value. */
export function repeatFirst(column: usize, size: usize, count: usize): void {
  for (let filled = size; filled < size * count; filled *= 2)
    copyRun(column, column + filled, min(filled, size * count - filled));
}

export function isAllZero(from: usize, size: usize): bool {
  const end = from + size;
  while (from + 16 <= end && !v128.any_true(v128.load(from))) from += 16;
  while (from < end && load<u8>(from) === 0) from++;
  return from === end;
}
