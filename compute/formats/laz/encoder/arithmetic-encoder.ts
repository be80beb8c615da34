import { BIT_SHIFT, type BitModel, MIN_INTERVAL, SYMBOL_SHIFT, type SymbolModel } from '../models.ts';

const LOW = 0;
const WIDTH = 1;
/** More raw bits than this are written in two steps. */
const MAX_RAW_BITS = 19;

/** One stream of LAZ's arithmetic coding: each value narrows a 32-bit interval, whose settled bytes are shifted out. */
export class ArithmeticEncoder {
  /** In an array, where the engine keeps them as plain 32-bit words. */
  private readonly interval = Uint32Array.of(0, 2 ** 32 - 1);
  private bytes = new Uint8Array(4096);
  private length = 0;

  symbol(model: SymbolModel, symbol: number): void {
    const { starts } = model;
    const width = this.interval[WIDTH];
    const unit = width >>> SYMBOL_SHIFT;
    const from = Math.imul(starts[symbol], unit);
    const to = symbol + 1 < starts.length ? Math.imul(starts[symbol + 1], unit) : width | 0;
    this.narrow(from, (to - from) | 0);
    model.count(symbol);
  }

  bit(model: BitModel, bit: number): void {
    const width = this.interval[WIDTH];
    const split = Math.imul(model.zeroFraction, width >>> BIT_SHIFT);
    if (bit === 0) this.narrow(0, split);
    else this.narrow(split, (width - split) | 0);
    model.count(bit);
  }

  /** The lowest `bits` of `value`, all taken as equally likely. */
  raw(bits: number, value: number): void {
    if (bits > MAX_RAW_BITS) {
      this.raw(16, value);
      this.raw(bits - 16, value >> 16);
      return;
    }
    const unit = this.interval[WIDTH] >>> bits;
    this.narrow(Math.imul(value & ((1 << bits) - 1), unit), unit);
  }

  /** A decoder reads four bytes ahead, and takes the next stream to start where it stopped. */
  finish(): Uint8Array {
    const isWide = this.interval[WIDTH] > 2 * MIN_INTERVAL;
    if (isWide) this.narrow(MIN_INTERVAL, MIN_INTERVAL >> 1);
    else this.narrow(MIN_INTERVAL >> 1, MIN_INTERVAL >> 9);
    for (let padding = isWide ? 3 : 2; padding > 0; padding--) this.push(0);
    return this.bytes.subarray(0, this.length);
  }

  /** Both are unsigned numbers in signed words. */
  private narrow(from: number, width: number): void {
    const { interval } = this;
    let low = (interval[LOW] + from) | 0;
    if (low >>> 0 < from >>> 0) this.carry();
    let left = width;
    for (; left >>> 24 === 0; left <<= 8, low <<= 8) this.push(low >>> 24);
    interval[LOW] = low;
    interval[WIDTH] = left;
  }

  private carry(): void {
    let at = this.length - 1;
    while (this.bytes[at] === 255) this.bytes[at--] = 0;
    this.bytes[at]++;
  }

  private push(byte: number): void {
    if (this.length === this.bytes.length) this.grow();
    this.bytes[this.length++] = byte;
  }

  private grow(): void {
    const larger = new Uint8Array(4 * this.length);
    larger.set(this.bytes);
    this.bytes = larger;
  }
}
