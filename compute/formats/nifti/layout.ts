import { isomorphicDecode } from '@exodus/bytes/encoding-lite.js';
import {
  dataViewOf,
  type NumberType,
  readScalar,
  SCALAR_BYTES,
  type ScalarType,
  writeScalar,
} from '../../core/scalars.ts';

/** Where each field starts, and the type of its elements. */
const VERSION_1 = {
  dim: [40, 'int16'],
  intent: [68, 'int16'],
  dataType: [70, 'int16'],
  bits: [72, 'int16'],
  spacing: [76, 'float32'],
  dataOffset: [108, 'float32'],
  scaling: [112, 'float32'],
  units: [123, 'uint8'],
  qformCode: [252, 'int16'],
  sformCode: [254, 'int16'],
  quaternion: [256, 'float32'],
  qformOrigin: [268, 'float32'],
  sform: [280, 'float32'],
} satisfies Record<string, [number, NumberType]>;
type Field = keyof typeof VERSION_1;

export interface NiftiLayout {
  bytes: number;
  magicAt: number;
  /** Of a file that holds its own data. A header with an .img beside it has "i" for "+". */
  magic: string;
  /** Sixteen characters that name the values. */
  intentNameAt: number;
  /** Eighty characters of free text. */
  descriptionAt: number;
  fields: Record<Field, [number, NumberType | 'int64']>;
}

export const NIFTI_1: NiftiLayout = {
  bytes: 348,
  magicAt: 344,
  magic: 'n+1\0',
  intentNameAt: 328,
  descriptionAt: 148,
  fields: VERSION_1,
};
export const NIFTI_2: NiftiLayout = {
  bytes: 540,
  magicAt: 4,
  magic: 'n+2\0\r\n\x1a\n',
  intentNameAt: 508,
  descriptionAt: 240,
  fields: {
    dataType: [12, 'int16'],
    bits: [14, 'int16'],
    dim: [16, 'int64'],
    spacing: [104, 'float64'],
    dataOffset: [168, 'int64'],
    scaling: [176, 'float64'],
    qformCode: [344, 'int32'],
    sformCode: [348, 'int32'],
    quaternion: [352, 'float64'],
    qformOrigin: [376, 'float64'],
    sform: [400, 'float64'],
    units: [500, 'int32'],
    intent: [504, 'int32'],
  },
};

export const TYPE_CODES: Record<ScalarType, number> = {
  uint8: 2,
  int16: 4,
  int32: 8,
  float32: 16,
  float64: 64,
  int8: 256,
  uint16: 512,
  uint32: 768,
  int64: 1024,
  uint64: 1280,
};
export const UP_WORDS = 'Meshwright, up ';
export const LABEL_INTENT = 1002;
export const NEURONAMES_INTENT = 1003;
export const UNIT_CODES = { m: 1, mm: 2, micron: 3 };
/** The bits of the field `units` that are for lengths, and for time. */
export const UNIT_BITS = { space: 0x07, time: 0x38 };

export class NiftiHeader {
  private readonly view: DataView;

  constructor(
    readonly layout: NiftiLayout,
    readonly bytes: Uint8Array,
    readonly isBigEndian = false,
  ) {
    this.view = dataViewOf(bytes);
  }

  /** Undefined if the bytes do not begin a NIfTI header. */
  static at(bytes: Uint8Array): NiftiHeader | undefined {
    for (const layout of [NIFTI_1, NIFTI_2]) {
      if (!/^n[+i][12]\0$/.test(isomorphicDecode(bytes.subarray(layout.magicAt, layout.magicAt + 4)))) continue;
      const isBigEndian = dataViewOf(bytes).getInt32(0) === layout.bytes;
      if (isBigEndian || dataViewOf(bytes).getInt32(0, true) === layout.bytes)
        return new NiftiHeader(layout, bytes, isBigEndian);
    }
    return undefined;
  }

  get holdsData(): boolean {
    return this.bytes[this.layout.magicAt + 1] === 0x2b;
  }

  get intentName(): string {
    return this.textAt(this.layout.intentNameAt, 16);
  }

  /** What follows `UP_WORDS` in the description. */
  get upNote(): string | undefined {
    return this.textAt(this.layout.descriptionAt, 80).split(UP_WORDS)[1];
  }

  private textAt(start: number, most: number): string {
    return isomorphicDecode(this.bytes.subarray(start, start + most)).split('\0')[0];
  }

  get(field: Field, index = 0): number {
    const [start, type] = this.layout.fields[field];
    const at = start + index * SCALAR_BYTES[type];
    return type === 'int64'
      ? Number(this.view.getBigInt64(at, !this.isBigEndian))
      : readScalar(this.view, at, type, !this.isBigEndian);
  }

  set(field: Field, ...values: number[]): void {
    const [start, type] = this.layout.fields[field];
    for (const [index, value] of values.entries()) {
      const at = start + index * SCALAR_BYTES[type];
      if (type === 'int64') this.view.setBigInt64(at, BigInt(value), true);
      else writeScalar(this.view, at, type, value);
    }
  }
}
