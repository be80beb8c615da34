// The adaptive arithmetic coding in which LASzip keeps a file's table of chunks. laz-perf decodes that table
// only from a whole file in its memory.

import { BIT_SHIFT, BitModel, MIN_INTERVAL, MODELLED_BITS, SYMBOL_SHIFT, SymbolModel } from './models.ts';

/** Reads 32-bit integers, each stored as its difference from a prediction. */
export class IntegerDecoder {
  private at = 0;
  private value = 0;
  private interval = 2 ** 32 - 1;
  /** For each context, the number of bits in a difference. */
  private readonly sizes: SymbolModel[] = [];
  private readonly smallest = new BitModel();
  private readonly differences: SymbolModel[] = [];

  constructor(private readonly bytes: Uint8Array) {
    for (let i = 0; i < 4; i++) this.shiftIn();
  }

  /** Whether it has needed more bytes than there are. */
  get isOverrun(): boolean {
    return this.at > this.bytes.length + 4;
  }

  next(prediction: number, context: number): number {
    this.sizes[context] ??= new SymbolModel(33);
    return (prediction + this.difference(this.symbol(this.sizes[context]))) >>> 0;
  }

  private difference(bits: number): number {
    if (bits === 0) return this.bit(this.smallest);
    if (bits === 32) return -(2 ** 31);
    const rawBits = Math.max(0, bits - MODELLED_BITS);
    this.differences[bits] ??= new SymbolModel(2 ** (bits - rawBits));
    const high = this.symbol(this.differences[bits]);
    const code = high * 2 ** rawBits + (rawBits > 0 ? this.raw(rawBits) : 0);
    return code >= 2 ** (bits - 1) ? code + 1 : code - (2 ** bits - 1);
  }

  private symbol(model: SymbolModel): number {
    const { starts } = model;
    const unit = this.interval >>> SYMBOL_SHIFT;
    let symbol = 0;
    while (symbol + 1 < starts.length && starts[symbol + 1] * unit <= this.value) symbol++;
    this.narrow(starts[symbol] * unit, symbol + 1 < starts.length ? starts[symbol + 1] * unit : this.interval);
    model.count(symbol);
    return symbol;
  }

  private bit(model: BitModel): number {
    const split = model.zeroFraction * (this.interval >>> BIT_SHIFT);
    const bit = Number(this.value >= split);
    if (bit) this.narrow(split, this.interval);
    else this.narrow(0, split);
    model.count(bit);
    return bit;
  }

  private raw(bits: number): number {
    if (bits > 19) return this.raw(16) + 2 ** 16 * this.raw(bits - 16);
    const unit = this.interval >>> bits;
    const value = Math.floor(this.value / unit);
    this.narrow(value * unit, (value + 1) * unit);
    return value;
  }

  private narrow(from: number, to: number): void {
    this.value -= from;
    for (this.interval = Math.max(1, to - from); this.interval < MIN_INTERVAL; this.interval *= 256) this.shiftIn();
  }

  private shiftIn(): void {
    this.value = ((this.value << 8) | (this.bytes[this.at++] ?? 0)) >>> 0;
  }
}
