// Lossless JPEG (process 14 of ITU-T T.81) of one component. Most hospitals' discs use it, and MozJPEG lacks it.
import { dataViewOf } from '../../core/scalars.ts';

const [FRAME, HUFFMAN_TABLES, SCAN, RESTART_INTERVAL] = [0xc3, 0xc4, 0xda, 0xdd];
const LONGEST_CODE = 16;

interface Scan {
  columns: number;
  rows: number;
  precision: number;
  predictor: number;
  /** The low bits that the encoder dropped. */
  shift: number;
  /** Rows from one restart marker to the next. */
  restartRows: number;
  /** By the next 16 bits: the length of the code that they begin with, times 256, plus the difference's size. */
  codes: Uint16Array;
  dataAt: number;
}

/** Throws a RangeError for damaged data. */
export function decodeLosslessJpeg(bytes: Uint8Array): Uint16Array {
  const scan = readHeaders(bytes);
  const { columns, rows, restartRows, shift } = scan;
  const pixels = new Uint16Array(columns * rows);
  for (let row = 0, at = scan.dataAt; row < rows; row += restartRows) {
    const interval = pixels.subarray(row * columns, (row + restartRows) * columns);
    at = readDifferences(bytes, at, scan.codes, interval);
    addPredictions(interval, scan);
  }
  return shift ? pixels.map((value) => value << shift) : pixels;
}

function readHeaders(bytes: Uint8Array): Scan {
  const view = dataViewOf(bytes);
  const tables: Uint16Array[] = [];
  let [frameAt, restartPixels] = [0, 0];
  for (let at = 2; ; ) {
    while (bytes[at + 1] === 0xff) at++;
    const [marker, start, end] = [bytes[at + 1], at + 4, at + 2 + view.getUint16(at + 2)];
    if (marker === FRAME) frameAt = start;
    if (marker === RESTART_INTERVAL) restartPixels = view.getUint16(start);
    for (let from = start; marker === HUFFMAN_TABLES && from < end; ) {
      tables[bytes[from]] = new Uint16Array(2 ** LONGEST_CODE);
      from = fillCodes(tables[bytes[from]], bytes, from + 1);
    }
    at = end;
    if (marker !== SCAN) continue;
    const [rows, columns] = [view.getUint16(frameAt + 1), view.getUint16(frameAt + 3)];
    const [codes, predictor] = [tables[bytes[start + 2] >> 4], bytes[start + 3]];
    const restartRows = restartPixels / columns || rows;
    if (
      !frameAt ||
      bytes[start] !== 1 ||
      !codes ||
      !(predictor >= 1 && predictor <= 7) ||
      !Number.isInteger(restartRows)
    )
      throw new RangeError();
    return {
      columns,
      rows,
      precision: bytes[frameAt],
      predictor,
      shift: bytes[start + 5] & 15,
      restartRows,
      codes,
      dataAt: end,
    };
  }
}

/** Reads the count of codes of each length, and then their values. Gives the table's end. */
function fillCodes(codes: Uint16Array, bytes: Uint8Array, countsAt: number): number {
  let [at, code] = [countsAt + LONGEST_CODE, 0];
  for (let length = 1; length <= LONGEST_CODE; length++) {
    for (let left = bytes[countsAt + length - 1]; left > 0; left--, code += 1 << (LONGEST_CODE - length))
      codes.fill((length << 8) | bytes[at++], code, code + (1 << (LONGEST_CODE - length)));
  }
  return at;
}

/** Fills `into` from the bits at `start`, and gives the place after the marker that ends them. */
function readDifferences(bytes: Uint8Array, start: number, codes: Uint16Array, into: Uint16Array): number {
  let at = start;
  let window = 0;
  let held = 0;
  let padding = 0;
  let size = 0;
  // A pixel takes two steps, its code and then its bits, so that one refill serves both.
  for (let step = 0; step < 2 * into.length; step++) {
    for (; held < LONGEST_CODE; held += 8) {
      const isData = at < bytes.length && (bytes[at] !== 0xff || bytes[at + 1] === 0);
      window = (window << 8) | (isData ? bytes[at] : 0);
      if (isData) at += bytes[at] === 0xff ? 2 : 1;
      else padding += 8;
    }
    if ((step & 1) === 0) {
      const entry = codes[(window >> (held - LONGEST_CODE)) & 0xffff];
      size = entry & 255;
      if (entry === 0 || size > 16) throw new RangeError();
      held -= entry >> 8;
    } else if (size === 16) into[step >> 1] = 0x8000;
    else if (size > 0) {
      held -= size;
      const bits = (window >> held) & ((1 << size) - 1);
      into[step >> 1] = bits >> (size - 1) ? bits : bits + 1 - (1 << size);
    }
  }
  if (padding > held) throw new RangeError();
  while (at < bytes.length && !(bytes[at] === 0xff && bytes[at + 1] !== 0 && bytes[at + 1] !== 0xff)) at++;
  return at + 2;
}

/** Turns the differences of one restart interval into values, modulo 2^16. */
function addPredictions(pixels: Uint16Array, { columns, precision, shift, predictor }: Scan): void {
  pixels[0] += 1 << (precision - shift - 1);
  for (let at = 1; at < columns; at++) pixels[at] += pixels[at - 1];
  for (let start = columns; start < pixels.length; start += columns) {
    pixels[start] += pixels[start - columns];
    for (let at = start + 1; at < start + columns; at++)
      pixels[at] += predict(predictor, pixels[at - 1], pixels[at - columns], pixels[at - columns - 1]);
  }
}

function predict(predictor: number, left: number, above: number, corner: number): number {
  switch (predictor) {
    case 1:
      return left;
    case 2:
      return above;
    case 3:
      return corner;
    case 4:
      return left + above - corner;
    case 5:
      return left + ((above - corner) >> 1);
    case 6:
      return above + ((left - corner) >> 1);
    default:
      return (left + above) >> 1;
  }
}
