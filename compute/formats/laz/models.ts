// The adaptive probabilities of LAZ's arithmetic coding. An encoder and a decoder must update them alike.

export const MIN_INTERVAL = 2 ** 24;
export const SYMBOL_SHIFT = 15;
export const BIT_SHIFT = 13;
/** A correction's bits beyond this many are stored raw. */
export const MODELLED_BITS = 8;

export class SymbolModel {
  /** Where each symbol's share of 2^15 begins. */
  readonly starts: Uint16Array;
  private readonly counts: Uint16Array;
  private total = 0;
  private cycle: number;
  private untilUpdate = 0;

  constructor(symbols: number) {
    this.starts = new Uint16Array(symbols);
    this.counts = new Uint16Array(symbols).fill(1);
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
      this.total = 0;
      for (let symbol = 0; symbol < counts.length; symbol++) {
        counts[symbol] = (counts[symbol] + 1) >> 1;
        this.total += counts[symbol];
      }
    }
    const scale = Math.floor(2 ** 31 / this.total);
    for (let symbol = 0, sum = 0; symbol < counts.length; sum += counts[symbol++]) {
      starts[symbol] = (scale * sum) >>> (31 - SYMBOL_SHIFT);
    }
    this.untilUpdate = this.cycle = Math.min((5 * this.cycle) >> 2, (counts.length + 6) << 3);
  }
}

export class BitModel {
  /** Out of 2^13. */
  zeroFraction = 2 ** (BIT_SHIFT - 1);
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
    this.zeroFraction = (this.zeros * Math.floor(2 ** 31 / this.total)) >>> (31 - BIT_SHIFT);
    this.untilUpdate = this.cycle = Math.min((5 * this.cycle) >> 2, 64);
  }
}

/** A model for each context. Few contexts occur in a chunk, so each is made on its first use. */
export class ContextModels {
  private readonly models: (SymbolModel | undefined)[];

  constructor(
    contexts: number,
    private readonly symbols: number,
  ) {
    this.models = Array.from({ length: contexts }, () => undefined);
  }

  of(context: number): SymbolModel {
    return this.models[context] ?? this.add(context);
  }

  private add(context: number): SymbolModel {
    const model = new SymbolModel(this.symbols);
    this.models[context] = model;
    return model;
  }
}
