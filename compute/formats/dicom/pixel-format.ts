import type { NumberType } from '../../core/scalars.ts';

export type Coding = 'little-endian' | 'big-endian' | 'RLE' | 'JPEG' | 'lossless JPEG' | 'JPEG-LS' | 'JPEG 2000';

/** By what follows the standard's own prefix in a transfer syntax. */
const CODINGS: [RegExp, Coding][] = [
  [/^(\.1)?$/, 'little-endian'],
  [/^\.2$/, 'big-endian'],
  [/^\.5$/, 'RLE'],
  [/^\.4\.5[01]$/, 'JPEG'],
  [/^\.4\.(57|70)$/, 'lossless JPEG'],
  [/^\.4\.8[01]$/, 'JPEG-LS'],
  [/^\.4\.(9[01]|20[123])$/, 'JPEG 2000'],
];

/** How one image's pixels are stored. */
export interface PixelFormat {
  columns: number;
  rows: number;
  /** Of one pixel, whose value is in the lowest `bitsStored` bits. */
  bytes: number;
  bitsStored: number;
  isSigned: boolean;
  /** Undefined for a transfer syntax that is not read. */
  coding: Coding | undefined;
}

export function codingOf(syntax: string): Coding | undefined {
  const ending = syntax.replace(/^1\.2\.840\.10008\.1\.2/, '');
  return CODINGS.find(([pattern]) => pattern.test(ending))?.[1];
}

export function isCompressed({ coding }: PixelFormat): boolean {
  return coding !== 'little-endian' && coding !== 'big-endian';
}

export function storedTypeOf({ bytes, isSigned }: PixelFormat): NumberType {
  return `${isSigned ? '' : 'u'}int${8 * bytes}` as NumberType;
}
