// Encodes runs of equal voxels as pairs of value and length. A wall is the bricks that share an x, turned so that each word
// runs along y, as binvox does: by x, then z, then y.

const MAX_RUN = 255;

let pairs: usize;
let value: i32;
let length: i32;

function everyFourth(first: v128, second: v128, byte: i32): v128 {
  const mask = i32x4.splat(255);
  return i16x8.narrow_i32x4_u(
    v128.and(i32x4.shr_u(first, 8 * byte), mask),
    v128.and(i32x4.shr_u(second, 8 * byte), mask),
  );
}

/** One byte of each of sixteen rows. */
function bytesOfRows(at: usize, byte: i32): v128 {
  return i8x16.narrow_i16x8_u(
    everyFourth(v128.load(at), v128.load(at, 16), byte),
    everyFourth(v128.load(at, 32), v128.load(at, 48), byte),
  );
}

/** Puts a brick in a wall that is empty there, from `to` on. The strides are in bytes. */
export function turnBrick(brick: usize, to: usize, strideX: usize, strideZ: usize): void {
  for (let plane = brick; plane < brick + 4096; plane += 128, to += strideZ) {
    for (let byte = 0; byte < 4; byte++) {
      let low = bytesOfRows(plane, byte);
      let high = bytesOfRows(plane + 64, byte);
      for (let at = to + strideX * (8 * byte + 7); v128.any_true(v128.or(low, high)); at -= strideX) {
        store<i32>(at, i8x16.bitmask(low) | (i8x16.bitmask(high) << 16));
        low = i8x16.add(low, low);
        high = i8x16.add(high, high);
      }
    }
  }
}

export function startPairs(at: usize): void {
  pairs = at;
}

/** Returns the end of the pairs. */
export function endRun(): usize {
  for (; length > 0; length -= MAX_RUN, pairs += 2) store<u16>(pairs, value | (min(length, MAX_RUN) << 8));
  length = 0;
  return pairs;
}

/** Encodes one x of a wall, padded to a square, and returns the end of the pairs. */
export function encodePlane(at: usize, rows: i32, words: i32, side: i32): usize {
  for (let z = 0; z < side; z++) {
    let done = 0;
    for (let y = 0; z < rows && y < 32 * words; y += 32, at += 4) {
      // Most words only go on with the run.
      for (; y + 128 < 32 * words && !v128.any_true(v128.xor(v128.load(at), i32x4.splat(-value))); y += 128) at += 16;
      const word = load<i32>(at);
      for (let changes = word ^ ((word << 1) | value); changes !== 0; changes &= changes - 1) {
        length += y + ctz(changes) - done;
        done = y + ctz(changes);
        inline.always(endRun());
        value ^= 1;
      }
    }
    const given = z < rows ? 32 * words : 0;
    if (value === 1 && given < side) {
      length += given - done;
      done = given;
      endRun();
      value = 0;
    }
    length += side - done;
  }
  return pairs;
}
