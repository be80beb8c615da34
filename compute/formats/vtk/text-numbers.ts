import { InputError } from '../../core/errors.ts';
import { quoted } from '../../core/wording.ts';
import { cutShort, joinBytes, sourceOfBytes } from '../io/files.ts';
import { decodeText } from '../text/decode-text.ts';
import { LineScanner } from '../text/line-scanner.ts';

const [SPACE, COMMA, DOT] = [0x20, 0x2c, 0x2e];

/** Numbers in text that is all in memory, where a line break is one more space. */
export class TextNumbers extends LineScanner {
  constructor(bytes: Uint8Array) {
    super(sourceOfBytes(), 0);
    // No scan checks its bounds, so the text must not end inside a word.
    this.bytes = (bytes.at(-1) ?? 0) <= SPACE ? bytes : joinBytes([bytes, Uint8Array.of(SPACE)]);
  }

  /** Gives where the last number ends. */
  fill(values: { length: number; [index: number]: number }, from: number): number {
    const { bytes } = this;
    this.at = from;
    for (let index = 0; index < values.length; index++) {
      while (bytes[this.at] <= SPACE) this.at++;
      const start = this.at;
      if (start >= bytes.length) throw cutShort('it ends inside an array');
      const value = this.plainNumber(DOT, COMMA);
      values[index] = Number.isNaN(value) || bytes[this.at] > SPACE ? this.notFinite(start) : value;
    }
    return this.at;
  }

  private notFinite(start: number): number {
    this.skipWord();
    const word = decodeText(this.bytes.subarray(start, Math.min(this.at, start + 100)));
    if (!/^[+-]?(nan|inf)/i.test(word)) throw new InputError(`${quoted(word)} is not a number`);
    return /nan/i.test(word) ? Number.NaN : word.startsWith('-') ? -Infinity : Infinity;
  }
}
