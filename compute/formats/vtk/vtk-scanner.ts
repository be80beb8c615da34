import { InputError } from '../../core/errors.ts';
import {
  asNumbers,
  isNumberType,
  type NumberArray,
  type NumberType,
  newNumbers,
  SCALAR_BYTES,
  type ScalarType,
} from '../../core/scalars.ts';
import { quoted } from '../../core/wording.ts';
import { cutShort } from '../io/files.ts';
import { decodeText } from '../text/decode-text.ts';
import { swapBytes } from '../volume/volume.ts';
import type { VtkArray } from './dataset.ts';
import { TextNumbers } from './text-numbers.ts';

const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;

/** VTK writes ids as 32 bits, whatever their size in memory. */
const TYPES = new Map<string, ScalarType>([
  ['char', 'int8'],
  ['signed_char', 'int8'],
  ['unsigned_char', 'uint8'],
  ['short', 'int16'],
  ['unsigned_short', 'uint16'],
  ['int', 'int32'],
  ['vtktypeint32', 'int32'],
  ['vtkidtype', 'int32'],
  ['unsigned_int', 'uint32'],
  ['long', 'int64'],
  ['unsigned_long', 'int64'],
  ['vtktypeint64', 'int64'],
  ['vtktypeuint64', 'int64'],
  ['float', 'float32'],
  ['double', 'float64'],
]);

export function heldTypeOf(type: ScalarType): NumberType {
  return isNumberType(type) ? type : 'float64';
}

/** A copy, since the bytes need not be aligned. */
export function numbersOfBytes(bytes: Uint8Array, type: ScalarType, count: number, isBigEndian: boolean): NumberArray {
  const copy = bytes.slice(0, count * SCALAR_BYTES[type]);
  return asNumbers(type, isBigEndian ? swapBytes(copy, SCALAR_BYTES[type]) : copy);
}

type Values = Pick<VtkArray, 'type' | 'values'>;

/** Reads a legacy VTK file: lines of keywords, each followed by an array as text or as big-endian bytes. */
export class VtkScanner {
  isBinary = false;
  private at = 0;
  private text: TextNumbers | undefined;
  /** Of the last array. */
  private components = 1;

  constructor(private readonly bytes: Uint8Array) {}

  get fraction(): number {
    return this.at / this.bytes.length;
  }

  line(): string {
    const { bytes, at: start } = this;
    while (this.at < bytes.length && bytes[this.at] !== LF && bytes[this.at] !== CR) this.at++;
    const text = decodeText(bytes.subarray(start, this.at));
    this.at += bytes[this.at] === CR && bytes[this.at + 1] === LF ? 2 : 1;
    return text.trim();
  }

  /** The words of the next line that has any; none at the end of the file. Metadata is passed over. */
  words(): string[] {
    while (this.at < this.bytes.length) {
      const line = this.line();
      if (line.toLowerCase() === 'metadata') this.skipMetadata();
      else if (line !== '') return line.split(/\s+/);
    }
    return [];
  }

  /** The next words, with the first in lower case. */
  keywords(): string[] {
    return this.words().map((word, at) => (at === 0 ? word.toLowerCase() : word));
  }

  /** The next line's words, if the first is `keyword`. Otherwise nothing is taken. */
  take(keyword: string): string[] | undefined {
    const { at, bytes } = this;
    // Binary values follow their keywords at once, and may look like blank lines.
    while (!this.isBinary && bytes[this.at] <= SPACE) this.at++;
    if (decodeText(bytes.subarray(this.at, this.at + keyword.length)).toLowerCase() === keyword) return this.keywords();
    this.at = at;
    return undefined;
  }

  /** Strings, and binary bits, are passed over and give no values. */
  array(tuples: number, title = '', components = 1): Values {
    const typeName = title.toLowerCase();
    this.components = components;
    const count = tuples * components;
    const left = this.bytes.length - this.at;
    if (typeName === 'bit' && this.isBinary) return this.skipped(Math.ceil(count / 8));
    if (count > left) throw cutShort(`an array of ${count} values does not fit in it`);
    if (typeName.endsWith('string')) {
      for (let index = 0; index < count; index++) this.skipString();
      return this.skipped(0);
    }
    const type = typeName === 'bit' ? 'uint8' : TYPES.get(typeName);
    if (!type) throw new InputError(`${quoted(typeName)} is not a type of VTK array`);
    const start = this.at;
    if (this.isBinary) this.skipped(count * SCALAR_BYTES[type]);
    const held = heldTypeOf(type);
    const values = this.isBinary
      ? numbersOfBytes(this.bytes.subarray(start), type, count, true)
      : newNumbers(held, count);
    if (!this.isBinary) {
      this.text ??= new TextNumbers(this.bytes);
      this.at = this.text.fill(values, start);
    }
    return { type: held, values };
  }

  /** It ends at a blank line, but a component with no name is one too. */
  private skipMetadata(): void {
    for (let line = this.line(); line !== ''; line = this.line()) {
      const names = line.toLowerCase() === 'component_names' ? this.components : 0;
      for (let name = 0; name < names && this.at < this.bytes.length; name++) this.line();
    }
  }

  private skipped(byteCount: number): Values {
    if (byteCount > this.bytes.length - this.at) throw cutShort('it ends inside an array');
    this.at += byteCount;
    return { type: 'uint8', values: new Uint8Array() };
  }

  /** A binary string starts with its length, whose top two bits say whether that takes 8, 4, 2 or 1 bytes. */
  private skipString(): void {
    if (!this.isBinary) {
      this.line();
      return;
    }
    const start = this.at;
    this.skipped(8 >> (this.bytes[start] >> 6));
    this.skipped(
      this.bytes.subarray(start + 1, this.at).reduce((sum, byte) => 256 * sum + byte, this.bytes[start] & 63),
    );
  }
}
