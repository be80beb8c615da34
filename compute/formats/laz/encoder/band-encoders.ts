// The items that follow a point's core: colour, near infrared and extra bytes. Each goes byte by byte.
import { ContextModels, SymbolModel } from '../models.ts';
import type { ArithmeticEncoder } from './arithmetic-encoder.ts';

export interface BandEncoder {
  /** `at` and `last` are the offsets of the item and of the one that predicts it. */
  write(at: number, last: number): void;
}

const NOT_GREY = 64;

/** A bit for each of `count` bytes that differs. */
function changedBytes(bytes: Uint8Array, at: number, last: number, count: number): number {
  let changes = 0;
  for (let byte = 0; byte < count; byte++) if (bytes[at + byte] !== bytes[last + byte]) changes |= 1 << byte;
  return changes;
}

/** Green is expected to change as red did, and blue as the mean of the two. Low and high bytes are kept apart. */
export class ColorEncoder implements BandEncoder {
  private readonly changes = new SymbolModel(2 * NOT_GREY);
  private readonly corrections = new ContextModels(6, 256);

  constructor(
    private readonly bytes: Uint8Array,
    private readonly stream: ArithmeticEncoder,
  ) {}

  write(at: number, last: number): void {
    const { bytes } = this;
    const isGrey = changedBytes(bytes, at, at + 2, 4) === 0;
    const changes = changedBytes(bytes, at, last, 6);
    this.stream.symbol(this.changes, isGrey ? changes : changes | NOT_GREY);
    for (let red = 0; red < 2; red++) if (changes & (1 << red)) this.correct(at, last, red, 0);
    if (isGrey) return;
    for (let red = 0; red < 2; red++) {
      const green = red + 2;
      const blue = red + 4;
      const redChange = bytes[at + red] - bytes[last + red];
      if (changes & (1 << green)) this.correct(at, last, green, redChange);
      if (changes & (1 << blue))
        this.correct(at, last, blue, ((redChange + bytes[at + green] - bytes[last + green]) / 2) | 0);
    }
  }

  private correct(at: number, last: number, byte: number, expectedChange: number): void {
    const prediction = Math.max(0, Math.min(255, this.bytes[last + byte] + expectedChange));
    this.stream.symbol(this.corrections.of(byte), (this.bytes[at + byte] - prediction) & 255);
  }
}

export class InfraredEncoder implements BandEncoder {
  private readonly changes = new SymbolModel(4);
  private readonly differences = new ContextModels(2, 256);

  constructor(
    private readonly bytes: Uint8Array,
    private readonly stream: ArithmeticEncoder,
  ) {}

  write(at: number, last: number): void {
    const { bytes, stream } = this;
    const changes = changedBytes(bytes, at, last, 2);
    stream.symbol(this.changes, changes);
    for (let byte = 0; byte < 2; byte++)
      if (changes & (1 << byte))
        stream.symbol(this.differences.of(byte), (bytes[at + byte] - bytes[last + byte]) & 255);
  }
}

export class ByteEncoder implements BandEncoder {
  private readonly differences = new SymbolModel(256);

  constructor(
    private readonly bytes: Uint8Array,
    private readonly stream: ArithmeticEncoder,
  ) {}

  write(at: number, last: number): void {
    this.stream.symbol(this.differences, (this.bytes[at] - this.bytes[last]) & 255);
  }
}
