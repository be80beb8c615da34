import { lowestBit } from '../../core/bits.ts';
import type { NumberArray } from '../../core/scalars.ts';
import { BRICK_SIDE, BRICK_WORDS, FULL_BRICK_WORDS } from '../../geometry/voxel-grid.ts';

export interface ValueRange {
  min: number;
  max: number;
}

/** The top bit of each half of a word. */
const TOPS = 0x80008000 | 0;
const HALF_VALUES = 0x10000;

/** Tests a scan's stored values, which mean `stored * scale + offset`, against a range that includes its ends. */
export class RangeTest {
  private readonly least: number;
  private readonly greatest: number;
  /** Values of 16 bits, as most scans have, two to a word. */
  private readonly pairs: Int32Array | undefined;

  constructor(
    private readonly values: NumberArray,
    { scale, offset }: { scale: number; offset: number },
    { min, max }: ValueRange,
  ) {
    [this.least, this.greatest] = [min, max].map((end) => (end - offset) / scale).sort((a, b) => a - b);
    if (values instanceof Float32Array || values instanceof Float64Array) return;
    // The division may have rounded an end past a whole number.
    const passes = (stored: number): boolean => stored * scale + offset >= min && stored * scale + offset <= max;
    const [low, high] = [Math.round(this.least), Math.round(this.greatest)];
    [this.least, this.greatest] = [passes(low) ? low : low + 1, passes(high) ? high : high - 1];
    if (values.BYTES_PER_ELEMENT === 2)
      this.pairs = new Int32Array(values.buffer, values.byteOffset, Math.floor(values.length / 2));
  }

  /** Fills `words` with those voxels of the brick `rows` that pass. Its values begin at `first`. */
  brick(rows: Uint32Array, first: number, words: Uint32Array): void {
    const { values, least, greatest, pairs } = this;
    const lowest = values instanceof Int16Array ? -HALF_VALUES / 2 : 0;
    const [from, to] = [Math.max(0, least - lowest), Math.min(HALF_VALUES, greatest + 1 - lowest)];
    if (!pairs || rows !== FULL_BRICK_WORDS || first % 2 !== 0 || from >= to) {
      testEach(rows, values, first, least, greatest, words);
      return;
    }
    const signs = lowest < 0 ? TOPS : 0;
    words.fill(from > 0 ? 0 : -1);
    if (from > 0) flipAtLeast(pairs, first / 2, signs, from, words);
    if (to < HALF_VALUES) flipAtLeast(pairs, first / 2, signs, to, words);
  }
}

function testEach(
  rows: Uint32Array,
  values: NumberArray,
  first: number,
  least: number,
  greatest: number,
  words: Uint32Array,
): void {
  for (let row = 0, at = first; row < BRICK_WORDS; row++) {
    let word = 0;
    if ((rows[row] | 0) === -1) {
      for (let bit = 0; bit < BRICK_SIDE; bit++) {
        const value = values[at++];
        if (value >= least && value <= greatest) word |= 1 << bit;
      }
    } else {
      for (let rest = rows[row] | 0; rest !== 0; rest &= rest - 1) {
        const value = values[at++];
        if (value >= least && value <= greatest) word |= 1 << lowestBit(rest);
      }
    }
    words[row] = word;
  }
}

/**
 * Flips the bit of each value of a full brick that is `bound` or more, once `signs` has made it unsigned. One
 * subtraction compares the low 15 bits of two values, and their top bits decide the rest.
 */
function flipAtLeast(pairs: Int32Array, first: number, signs: number, bound: number, words: Uint32Array): void {
  const lowBits = (bound & 0x7fff) * 0x10001;
  // Against a bound with its top bit set, the same test is made of the complements, and gives those that are less.
  const isHigh = bound > 0x7fff;
  const flip = (isHigh ? ~signs : signs) | 0;
  const taken = (isHigh ? 0x80008000 - lowBits : lowBits) | 0;
  for (let row = 0, at = first | 0; row < BRICK_WORDS; row++) {
    let found = 0;
    for (const end = at + BRICK_SIDE / 2; at < end; at += 4) {
      const a = pairs[at] ^ flip;
      const b = pairs[at + 1] ^ flip;
      const c = pairs[at + 2] ^ flip;
      const d = pairs[at + 3] ^ flip;
      found =
        (found >>> 4) |
        (((((a | TOPS) - taken) | a) & TOPS) >>> 3) |
        (((((b | TOPS) - taken) | b) & TOPS) >>> 2) |
        (((((c | TOPS) - taken) | c) & TOPS) >>> 1) |
        ((((d | TOPS) - taken) | d) & TOPS);
    }
    if (isHigh) found = ~found;
    if (found !== 0) words[row] ^= found === -1 ? -1 : spread(found & 0xffff) | (spread(found >>> 16) << 1);
  }
}

/** Moves 16 bits to the even places of a word. */
function spread(half: number): number {
  let word = (half | (half << 8)) & 0x00ff00ff;
  word = (word | (word << 4)) & 0x0f0f0f0f;
  word = (word | (word << 2)) & 0x33333333;
  return (word | (word << 1)) & 0x55555555;
}
