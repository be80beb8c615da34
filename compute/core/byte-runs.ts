/** Steps over runs of equal bytes four at a time. The array must start on a word's boundary. */
export class ByteRuns {
  private readonly words: Int32Array;

  constructor(private readonly bytes: Uint8Array) {
    this.words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  }

  /** The first place from `first` on whose byte is not `value`, or `end`. */
  skip(value: number, first: number, end = this.bytes.length): number {
    const { bytes, words } = this;
    const four = Math.imul(value, 0x01010101);
    let at = first;
    while (at < end && (at & 3) !== 0 && bytes[at] === value) at++;
    if ((at & 3) === 0) while (at + 4 <= end && words[at >> 2] === four) at += 4;
    while (at < end && bytes[at] === value) at++;
    return at;
  }
}
