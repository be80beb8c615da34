import { BitModel, ContextModels, MODELLED_BITS, SymbolModel } from '../models.ts';
import type { ArithmeticEncoder } from './arithmetic-encoder.ts';

/** Writes integers as differences from a prediction: first how many bits the difference has, then which it is. */
export class IntegerEncoder {
  private readonly sizes: ContextModels;
  private readonly smallest = new BitModel();
  private readonly differences: (SymbolModel | undefined)[] = Array.from({ length: 32 }, () => undefined);
  private readonly spareBits: number;

  constructor(
    private readonly stream: ArithmeticEncoder,
    bits: 16 | 32,
    contexts: number,
  ) {
    this.sizes = new ContextModels(contexts, bits + 1);
    this.spareBits = 32 - bits;
  }

  /** Returns the number of bits in the difference, which is the context of some other values. */
  write(prediction: number, value: number, context: number): number {
    const { stream, spareBits } = this;
    const difference = ((value - prediction) << spareBits) >> spareBits;
    const bits = 32 - Math.clz32(difference > 0 ? difference - 1 : (0 - difference) | 0);
    stream.symbol(this.sizes.of(context), bits);
    if (bits === 0) stream.bit(this.smallest, difference);
    else if (bits < 32) {
      const code = difference > 0 ? difference - 1 : (difference + ~(-1 << bits)) | 0;
      const rawBits = Math.max(0, bits - MODELLED_BITS);
      stream.symbol(this.differences[bits] ?? this.addModel(bits), code >> rawBits);
      if (rawBits > 0) stream.raw(rawBits, code);
    }
    return bits;
  }

  private addModel(bits: number): SymbolModel {
    const model = new SymbolModel(1 << Math.min(bits, MODELLED_BITS));
    this.differences[bits] = model;
    return model;
  }
}
