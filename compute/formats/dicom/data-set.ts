// A DICOM file's elements, up to its pixels.
import { type DataSet, type Element, parseDicom } from 'dicom-parser';
import { Inflate } from 'fflate';
import { InputError } from '../../core/errors.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { type ByteSource, joinBytes, readRange } from '../io/files.ts';
import { checkExpansion } from '../io/unwrap.ts';

const PIXEL_DATA = 'x7fe00010';
const FIRST_READ_BYTES = 16_384;
const MAX_HEADER_BYTES = 128 * MEGABYTE;
const INFLATED_PIECE_BYTES = 16_384;
const [IMPLICIT, EXPLICIT] = ['1.2.840.10008.1.2', '1.2.840.10008.1.2.1'];

export interface DicomFile {
  dataSet: DataSet;
  syntax: string;
  /** Absent from a file with no image, such as a report. */
  pixels?: Element;
  /** Where the deflated part of the file begins, if it has one. The pixels' offset is then within that part. */
  deflatedAt?: number;
}

/** Reads little more of the file than its header. Undefined if that is damaged. */
export async function readDicomHeader(source: ByteSource): Promise<DicomFile | undefined> {
  for (let length = FIRST_READ_BYTES; ; length *= 8) {
    const file = parseStart(await readRange(source, 0, length));
    if (file?.pixels || length >= Math.min(source.size, MAX_HEADER_BYTES)) return file;
  }
}

function parseStart(bytes: Uint8Array): DicomFile | undefined {
  // In a file with no preamble, only the letters of the first element's type show that types are written.
  const bareSyntax = bytes[4] >= 0x41 && bytes[5] >= 0x41 ? EXPLICIT : IMPLICIT;
  let deflatedAt: number | undefined;
  const inflater = (all: Uint8Array, position: number): Uint8Array => {
    deflatedAt = position;
    return inflateStart(all.subarray(position));
  };
  try {
    const dataSet = parseDicom(bytes, { untilTag: PIXEL_DATA, TransferSyntaxUID: bareSyntax, inflater });
    const stated = dataSet.elements.x00020010.length > 0 ? dataSet.string('x00020010') : undefined;
    const syntax = deflatedAt ? EXPLICIT : (stated ?? bareSyntax);
    return { dataSet, syntax, pixels: dataSet.elements[PIXEL_DATA], deflatedAt };
  } catch {
    return undefined;
  }
}

/** As much as the given start of a deflated stream holds. */
export function inflateStart(deflated: Uint8Array): Uint8Array {
  const pieces: Uint8Array[] = [];
  let length = 0;
  const stream = new Inflate((piece) => {
    pieces.push(piece);
    length += piece.length;
  });
  for (let at = 0; at < deflated.length; at += INFLATED_PIECE_BYTES) {
    try {
      stream.push(deflated.subarray(at, at + INFLATED_PIECE_BYTES));
    } catch {
      throw new InputError('the deflated data is damaged');
    }
    checkExpansion('the deflated data', length, deflated.length);
  }
  return joinBytes(pieces);
}

/** Undefined unless the element holds only numbers, and at least `count` of them. */
export function numbersIn(dataSet: DataSet | undefined, tag: string, count = 1): number[] | undefined {
  // Some exporters write their own country's decimal comma.
  const words = dataSet?.string(tag)?.replaceAll(',', '.').split('\\') ?? [];
  const numbers = words.map(Number.parseFloat);
  return numbers.length >= count && numbers.every(Number.isFinite) ? numbers : undefined;
}

export function itemsOf(dataSet: DataSet | undefined, tag: string): (DataSet | undefined)[] {
  return dataSet?.elements[tag]?.items?.map((item) => item.dataSet) ?? [];
}
