import { isomorphicDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../../core/errors.ts';
import type { ScalarType } from '../../core/scalars.ts';
import { quoted } from '../../core/wording.ts';
import { type ByteSource, hasSignature, readRange } from '../io/files.ts';
import { decodeText } from '../text/decode-text.ts';

/** A segmentation of a thousand segments, each with its terminology, needs about one megabyte. */
const MAX_HEADER_BYTES = 2 ** 23;

/** The name that is written comes first. */
export const TYPE_NAMES: Record<ScalarType, string[]> = {
  int8: ['signed char', 'int8', 'int8_t'],
  uint8: ['unsigned char', 'uchar', 'uint8', 'uint8_t'],
  int16: ['short', 'short int', 'signed short', 'signed short int', 'int16', 'int16_t'],
  uint16: ['unsigned short', 'ushort', 'unsigned short int', 'uint16', 'uint16_t'],
  int32: ['int', 'signed int', 'int32', 'int32_t'],
  uint32: ['unsigned int', 'uint', 'uint32', 'uint32_t'],
  int64: ['long long', 'longlong', 'long long int', 'signed long long', 'signed long long int', 'int64', 'int64_t'],
  uint64: ['unsigned long long', 'ulonglong', 'unsigned long long int', 'uint64', 'uint64_t'],
  float32: ['float'],
  float64: ['double'],
};

/** Pairs of our own, for what NRRD has no field for. */
export const UP_KEY = 'Meshwright_Up';
export const UNITS_KEY = 'Meshwright_Units';
export const MEASURE_KEY = 'Meshwright_Measure';

export class NrrdHeader {
  /** By names in lower case with no spaces, since the format allows "data file" and "datafile" alike. */
  private readonly fields = new Map<string, string>();
  readonly pairs = new Map<string, string>();

  private constructor(
    text: string,
    readonly dataOffset: number,
  ) {
    for (const line of text.split(/\r\n|\r|\n/).slice(1)) {
      const [, name, mark, value] = /^([^#].*?)(:=|:\s)(.*)$/.exec(line) ?? [];
      if (mark === ':=')
        this.pairs.set(
          name,
          value.replace(/\\([n\\])/g, (_, letter) => (letter === 'n' ? '\n' : letter)),
        );
      else if (mark) this.fields.set(name.toLowerCase().replaceAll(' ', ''), value.trim());
    }
  }

  static async read(source: ByteSource): Promise<NrrdHeader> {
    const bytes = await readRange(source, 0, MAX_HEADER_BYTES);
    if (!hasSignature(bytes, 'NRRD')) throw new InputError('not a NRRD file: it does not begin with "NRRD"');
    const blankLine = /\n\r\n|\n\n|\n\r|\r\r/.exec(isomorphicDecode(bytes));
    const end = blankLine ? blankLine.index + blankLine[0].length : bytes.length;
    if (end === MAX_HEADER_BYTES) throw new InputError('the NRRD header does not end');
    return new NrrdHeader(decodeText(bytes.subarray(0, end)), end);
  }

  get type(): ScalarType {
    const name = this.required('type').toLowerCase();
    const type = (Object.keys(TYPE_NAMES) as ScalarType[]).find((candidate) => TYPE_NAMES[candidate].includes(name));
    if (!type) throw new InputError(`the NRRD type ${quoted(name)} is not a kind of number`);
    return type;
  }

  field(name: string): string | undefined {
    return this.fields.get(name.replaceAll(' ', ''));
  }

  required(name: string): string {
    const value = this.field(name);
    if (!value) throw new InputError(`the NRRD header has no "${name}" line`);
    return value;
  }

  words(name: string): string[] {
    const words = this.field(name)?.match(/"[^"]*"|\S+/g) ?? [];
    return words.map((word) => word.toLowerCase().replaceAll('"', ''));
  }

  numbers(name: string): number[] {
    return this.words(name).map((word) => this.number(name, word));
  }

  /** Undefined stands for "none", which some writers give as NaN. */
  vectors(name: string): (number[] | undefined)[] {
    const items = this.field(name)?.match(/\([^)]*\)|\S+/g) ?? [];
    return items.map((item) =>
      /^(none|\((\s*nan\s*,?)+\))$/i.test(item)
        ? undefined
        : item
            .replace(/[()]/g, '')
            .split(',')
            .map((word) => this.number(name, word)),
    );
  }

  private number(name: string, word: string): number {
    const value = word.trim() === '' ? Number.NaN : Number(word);
    if (Number.isNaN(value) && word.trim().toLowerCase() !== 'nan')
      throw new InputError(`the NRRD "${name}" line has ${quoted(word)}, which is not a number`);
    return value;
  }
}
