export function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The index of the lowest set bit of a word that is not zero. */
export function lowestBit(word: number): number {
  return 31 - Math.clz32(word & -word);
}

/** Transposes, in place, the 32 x 32 bit matrix whose rows are `words[at]` onwards. */
export function transposeBits(words: Uint32Array, at: number): void {
  for (let span = 16, mask = 0xffff; span > 0; span >>= 1, mask ^= mask << span) {
    for (let row = 0; row < 32; row = (row + span + 1) & ~span) {
      const swap = ((words[at + row] >>> span) ^ words[at + row + span]) & mask;
      words[at + row] ^= swap << span;
      words[at + row + span] ^= swap;
    }
  }
}
