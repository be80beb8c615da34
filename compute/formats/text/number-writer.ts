import { MEGABYTE } from '../../core/scalars.ts';
import { shortDecimal } from './write-text.ts';

const [MINUS, DOT, ZERO] = [0x2d, 0x2e, 0x30];
/** The most that one number and its separator take. */
const NUMBER_BYTES = 64;
const BILLION = 1e9;

/** Writes numbers as ASCII straight into bytes, which is several times as fast as joining strings. */
export class NumberWriter {
  private bytes = new Uint8Array(2 * MEGABYTE);
  private at = 0;

  get isFull(): boolean {
    return this.at >= MEGABYTE;
  }

  /** The text so far, valid until the next is written. */
  take(): Uint8Array {
    const text = this.bytes.subarray(0, this.at);
    this.at = 0;
    return text;
  }

  /** Ends each number, and makes room for the next. */
  byte(code: number): void {
    this.bytes[this.at++] = code;
    if (this.at + NUMBER_BYTES < this.bytes.length) return;
    const larger = new Uint8Array(2 * this.bytes.length);
    larger.set(this.bytes);
    this.bytes = larger;
  }

  word(text: string): void {
    for (let i = 0; i < text.length; i++) this.bytes[this.at++] = text.charCodeAt(i);
  }

  single(value: number): void {
    this.word(shortDecimal(value));
  }

  /** A whole number below 2^53, with a point before its last `decimals` digits. */
  fixed(whole: number, decimals: number): void {
    const { bytes } = this;
    if (whole < 0) bytes[this.at++] = MINUS;
    const size = Math.abs(whole);
    let digits = 1;
    for (let limit = 10; size >= limit; limit *= 10) digits++;
    digits = Math.max(digits, decimals + 1);
    this.at += digits + (decimals > 0 ? 1 : 0);
    // In two halves, so that each digit costs a 32-bit division.
    const high = size < BILLION ? 0 : Math.floor(size / BILLION);
    let rest = (size - high * BILLION) | 0;
    for (let digit = 0, at = this.at; digit < digits; digit++) {
      if (digit === decimals && digit > 0) bytes[--at] = DOT;
      if (digit === 9) rest = high | 0;
      const next = (rest / 10) | 0;
      bytes[--at] = ZERO + rest - 10 * next;
      rest = next;
    }
  }
}
