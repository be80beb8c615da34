// The adaptive arithmetic coding in which LASzip keeps a file's table of chunks. laz-perf decodes that table
// only from a whole file in its memory.

const MIN_INTERVAL = 2 ** 24;
const [SYMBOL_SHIFT, BIT_SHIFT] = [15, 13];
/** A correction's bits beyond this many are stored raw. */
const MODELLED_BITS = 8;

class SymbolModel {
  /** Where each symbol's share of 2^15 begins. */
  readonly starts: Uint32Array;
  private readonly counts: Uint32Array;
  private total = 0;
  private cycle: number;
  private untilUpdate = 0;

  constructor(symbols: number) {
    this.starts = new Uint32Array(symbols);
    this.counts = new Uint32Array(symbols).fill(1);
    this.cycle = symbols;
    this.update();
    this.untilUpdate = this.cycle = (symbols + 6) >> 1;
  }

  count(symbol: number): void {
    this.counts[symbol]++;
    if (--this.untilUpdate === 0) this.update();
  }

  private update(): void {
    const { counts, starts } = this;
    this.total += this.cycle;
    if (this.total > 2 ** SYMBOL_SHIFT) {
      for (let symbol = 0; symbol < counts.length; symbol++) counts[symbol] = (counts[symbol] + 1) >> 1;
      this.total = counts.reduce((sum, count) => sum + count);
    }
    const scale = Math.floor(2 ** 31 / this.total);
    for (let symbol = 0, sum = 0; symbol < counts.length; sum += counts[symbol++]) {
      starts[symbol] = (scale * sum) >>> (31 - SYMBOL_SHIFT);
    }
    this.untilUpdate = this.cycle = Math.min((5 * this.cycle) >> 2, (counts.length + 6) << 3);
  }
}

class BitModel {
  /** Out of 2^13. */
  zeroShare = 2 ** (BIT_SHIFT - 1);
  private zeros = 1;
  private total = 2;
  private cycle = 4;
  private untilUpdate = 4;

  count(bit: number): void {
    if (bit === 0) this.zeros++;
    if (--this.untilUpdate > 0) return;
    this.total += this.cycle;
    if (this.total > 2 ** BIT_SHIFT) {
      this.total = (this.total + 1) >> 1;
      this.zeros = (this.zeros + 1) >> 1;
      if (this.zeros === this.total) this.total++;
    }
    this.zeroShare = (this.zeros * Math.floor(2 ** 31 / this.total)) >>> (31 - BIT_SHIFT);
    this.untilUpdate = this.cycle = Math.min((5 * this.cycle) >> 2, 64);
  }
}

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
    const split = model.zeroShare * (this.interval >>> BIT_SHIFT);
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
