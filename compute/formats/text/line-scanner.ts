import { InputError } from '../../core/errors.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { grouped, quoted } from '../../core/wording.ts';
import type { ByteSource } from '../io/files.ts';
import { decodeText } from './decode-text.ts';

const BLOCK_BYTES = MEGABYTE;
const MAX_LINE_BYTES = 64 * MEGABYTE;

const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const HASH = 0x23;
const PLUS = 0x2b;
const COMMA = 0x2c;
const MINUS = 0x2d;
const DOT = 0x2e;
const SLASH = 0x2f;
const ZERO = 0x30;
const BACKSLASH = 0x5c;
const LOWER_E = 0x65;
/** Or-ing this into a letter makes it lower case. */
const LOWER_CASE = 0x20;
/** Float64 holds these exactly, so one multiplication or division by them rounds correctly. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const NOT_FINITE = /^[+-]?(nan(\(\w*\))?|inf(inity)?|1\.#(inf|ind|[qs]nan)\d*)$/i;

function isDigit(byte: number): boolean {
  return (byte - ZERO) >>> 0 < 10;
}

/** For more digits than a float64 holds, as NumPy writes. */
function longNumber(bytes: Uint8Array, start: number, end: number): number {
  let text = '';
  for (let at = start; at < end; at++) text += String.fromCharCode(bytes[at] === COMMA ? DOT : bytes[at]);
  return Number(text);
}

/**
 * Reads space-separated text straight from bytes, a block of whole lines at a time:
 * `while (await scanner.nextBlock()) while (scanner.nextLine()) …`.
 * Lines end in LF, CRLF or CR. A decimal comma reads as a point, since commas separate nothing here.
 */
export class LineScanner {
  /** The current line's number, from 1. */
  line = 0;
  /** Whether a backslash at the end of a line joins it to the next. */
  joinsLines = false;
  /** Whether a number may have a comma after it, before the space. */
  allowsTrailingCommas = false;
  /** Whether the last block that was read ended in a line break. */
  endsInLineBreak = false;
  protected bytes: Uint8Array;
  protected at = 0;
  private blockEnd = 0;
  private blockOffset = 0;
  private isInLine = false;

  constructor(
    private readonly source: ByteSource,
    blockBytes = BLOCK_BYTES,
  ) {
    this.bytes = new Uint8Array(blockBytes + 1);
  }

  /** The whole lines that `nextBlock` last read. */
  get block(): Uint8Array {
    return this.bytes.subarray(0, this.blockEnd);
  }

  /** Whether it has read up to the file's last byte, with no line break after. */
  get isAtEnd(): boolean {
    return this.blockOffset + this.at >= this.source.size;
  }

  get fraction(): number {
    return this.blockOffset / this.source.size;
  }

  async nextBlock(): Promise<boolean> {
    this.blockOffset += this.blockEnd;
    this.at = this.blockEnd = 0;
    this.isInLine = false;
    const left = this.source.size - this.blockOffset;
    if (left <= 0) return false;
    for (;;) {
      const length = Math.min(left, this.bytes.length - 1);
      await this.source.read(this.blockOffset, this.bytes.subarray(0, length));
      this.blockEnd = length === left ? length : this.endOfLastLine(length);
      // The sentinel ends a last line that has no line break, so no scan needs a bounds check.
      this.bytes[this.blockEnd] = LF;
      this.endsInLineBreak = this.bytes[this.blockEnd - 1] === LF || this.bytes[this.blockEnd - 1] === CR;
      if (this.blockEnd > 0) return true;
      if (length >= MAX_LINE_BYTES) {
        throw new InputError(
          `line ${grouped(this.line + 1)} is over ${MAX_LINE_BYTES / MEGABYTE} MB long, which is the limit`,
        );
      }
      this.bytes = new Uint8Array(4 * length + 1);
    }
  }

  /** Moves to the start of the next line, blank or not. False at the end of the block. */
  nextLine(): boolean {
    if (this.isInLine) {
      const { bytes } = this;
      let { at } = this;
      while (bytes[at] !== LF && bytes[at] !== CR) at++;
      this.at = this.afterBreak(at);
    }
    this.isInLine = this.at < this.blockEnd;
    if (this.isInLine) this.line++;
    return this.isInLine;
  }

  /** `nextLine` across blocks, for files too small for speed to matter. False at the end of the file. */
  async advanceLine(): Promise<boolean> {
    return this.nextLine() || ((await this.nextBlock()) && this.nextLine());
  }

  /** Skips spaces, and says whether the line has anything more before its end or a `#` comment. */
  hasMore(): boolean {
    const { bytes } = this;
    for (;;) {
      const byte = bytes[this.at];
      if (byte === LF || byte === CR || byte === HASH) return false;
      if (byte <= SPACE) this.at++;
      else if (byte !== BACKSLASH || !this.skipLineJoin()) return true;
    }
  }

  startsWith(text: string): boolean {
    for (let i = 0; i < text.length; i++) if (this.bytes[this.at + i] !== text.charCodeAt(i)) return false;
    return true;
  }

  /** Takes the next word if it is `keyword`, in either case. `keyword` must be lower case. */
  takeKeyword(keyword: string): boolean {
    const { bytes, at } = this;
    for (let i = 0; i < keyword.length; i++) {
      if ((bytes[at + i] | LOWER_CASE) !== keyword.charCodeAt(i)) return false;
    }
    if (bytes[at + keyword.length] > SPACE) return false;
    this.at += keyword.length;
    return true;
  }

  /** Empty at the end of the line. */
  word(): string {
    if (!this.hasMore()) return '';
    const start = this.at;
    this.skipWord();
    return decodeText(this.bytes.subarray(start, this.at));
  }

  skipWord(): void {
    while (this.bytes[this.at] > SPACE) this.at++;
  }

  /** The remainder of the line, trimmed, `#` and all. */
  rest(): string {
    const start = this.at;
    while (this.bytes[this.at] !== LF && this.bytes[this.at] !== CR) this.at++;
    return decodeText(this.bytes.subarray(start, this.at)).trim();
  }

  /** The remainder of the line, up to any `#` that stands alone. One inside a name, as in "Material #3", stays. */
  restBeforeComment(): string {
    return this.rest()
      .replace(/(^|\s)#(\s.*|$)/, '')
      .trim();
  }

  peekRest(): string {
    const { at } = this;
    const text = this.rest();
    this.at = at;
    return text;
  }

  number(): number {
    if (!this.hasMore()) throw this.missingValue();
    const start = this.at;
    const value = this.plainNumber(DOT, COMMA);
    if (!Number.isNaN(value) && this.bytes[this.at] <= SPACE) return value;
    this.at = start;
    return this.unusualNumber();
  }

  /** Takes digits with a sign, a decimal mark and an exponent, whatever follows them. NaN if there are none. */
  protected plainNumber(mark: number, otherMark = mark): number {
    const { bytes } = this;
    let { at } = this;
    const isNegative = bytes[at] === MINUS;
    if (isNegative || bytes[at] === PLUS) at++;
    const digitsStart = at;
    let mantissa = 0;
    let exponent = 0;
    for (; isDigit(bytes[at]); at++) mantissa = 10 * mantissa + (bytes[at] - ZERO);
    let hasDigits = at > digitsStart;
    if (bytes[at] === mark || bytes[at] === otherMark) {
      for (at++; isDigit(bytes[at]); at++, exponent--) mantissa = 10 * mantissa + (bytes[at] - ZERO);
      hasDigits ||= exponent < 0;
    }
    if ((bytes[at] | LOWER_CASE) === LOWER_E) {
      const sign = bytes[++at] === MINUS ? -1 : 1;
      if (sign < 0 || bytes[at] === PLUS) at++;
      const powerStart = at;
      let power = 0;
      for (; isDigit(bytes[at]); at++) power = 10 * power + (bytes[at] - ZERO);
      hasDigits &&= at > powerStart;
      exponent += sign * power;
    }
    if (!hasDigits) return Number.NaN;
    this.at = at;
    let size: number;
    if (mantissa > Number.MAX_SAFE_INTEGER || !(Math.abs(exponent) <= 22)) size = longNumber(bytes, digitsStart, at);
    else size = exponent < 0 ? mantissa / POWERS_OF_TEN[-exponent] : mantissa * POWERS_OF_TEN[exponent];
    return isNegative ? -size : size;
  }

  /** A whole number that ends at a space or, as in an OBJ face, at a slash. */
  integer(): number {
    if (!this.hasMore()) throw this.missingValue();
    const { bytes } = this;
    let { at } = this;
    const isNegative = bytes[at] === MINUS;
    if (isNegative || bytes[at] === PLUS) at++;
    const digitsStart = at;
    let value = 0;
    for (; isDigit(bytes[at]); at++) value = 10 * value + (bytes[at] - ZERO);
    if (at === digitsStart || (bytes[at] > SPACE && bytes[at] !== SLASH && bytes[at] !== HASH)) {
      return this.unusualInteger();
    }
    this.at = at;
    return isNegative ? -value : value;
  }

  /** The whole number after a slash, as in the OBJ corner "7/2/5". Zero where there is no slash or no number. */
  integerAfterSlash(): number {
    if (this.bytes[this.at] !== SLASH) return 0;
    const next = this.bytes[++this.at];
    return next <= SPACE || next === SLASH || next === HASH ? 0 : this.integer();
  }

  error(cause: string): InputError {
    return new InputError(`line ${grouped(this.line)}: ${cause}`);
  }

  /** Like `error`, except that a fault in the file's very last bytes is put down to its being cut short. */
  unexpected(cause: string): InputError {
    return this.error(this.isAtEnd ? 'the file is cut short' : cause);
  }

  private unusualNumber(): number {
    const word = this.word();
    const text = (this.allowsTrailingCommas ? word.replace(/,$/, '') : word).replace(',', '.');
    if (NOT_FINITE.test(text)) return /inf/i.test(text) ? (text.startsWith('-') ? -Infinity : Infinity) : Number.NaN;
    const beforeComment = text.replace(/#.*/, '');
    if (!DECIMAL.test(beforeComment)) throw this.unexpected(`${quoted(word)} is not a number`);
    if (beforeComment !== text) this.rest();
    return Number(beforeComment);
  }

  private unusualInteger(): number {
    const value = this.number();
    if (!Number.isInteger(value)) throw this.error(`${value} is not a whole number`);
    return value;
  }

  private missingValue(): InputError {
    return this.unexpected('the line ends before all its values');
  }

  private afterBreak(at: number): number {
    return at + (this.bytes[at] === CR && this.bytes[at + 1] === LF ? 2 : 1);
  }

  private skipLineJoin(): boolean {
    const next = this.bytes[this.at + 1];
    if (!this.joinsLines || (next !== LF && next !== CR)) return false;
    this.at = Math.min(this.afterBreak(this.at + 1), this.blockEnd);
    this.line++;
    return true;
  }

  /** The end of the last line break that is surely whole and not joined to the next line; 0 if there is none. */
  private endOfLastLine(length: number): number {
    const { bytes } = this;
    for (let at = length - 2; at >= 0; at--) {
      if (bytes[at] !== LF && (bytes[at] !== CR || bytes[at + 1] === LF)) continue;
      const beforeBreak = bytes[at] === LF && bytes[at - 1] === CR ? at - 2 : at - 1;
      if (!this.joinsLines || bytes[beforeBreak] !== BACKSLASH) return at + 1;
    }
    return 0;
  }
}
