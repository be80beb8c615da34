// Works out how a table of points is written from its first lines.

import { InputError } from '../../core/errors.ts';
import { type ByteSource, readRange } from '../io/files.ts';
import { type Dialect, decimalMarkIn, numberInCell, splitCells } from '../text/cells.ts';
import { decodeText } from '../text/decode-text.ts';
import { hasAxisNames } from './column-names.ts';

const SAMPLE_BYTES = 262_144;
const SAMPLE_LINES = 500;
const MAX_COLUMNS = 1024;
/** Where several fit as well, the first wins. */
const SEPARATORS = [';', '\t', '|', ',', ' '];
/** A spreadsheet's errors, such as #N/A and #DIV/0!, are values. */
export const COMMENT = /^\s*(#(?!N\/A|[A-Z/0]+[!?])|\/\/|%)/;

export interface Table extends Dialect {
  /** The header's cells, if there is one. */
  names?: string[];
  /** The first rows: NaN for an empty cell, and undefined for text. */
  rows: (number | undefined)[][];
  /** The number of the first line of data, from 1, and the lines before it. */
  firstLine: number;
  preamble: string[];
  meanLineBytes: number;
}

export async function sniffTable(source: ByteSource): Promise<Table> {
  const head = await readRange(source, 0, SAMPLE_BYTES);
  const all = decodeText(head.length < source.size ? head.subarray(0, endOfLastLine(head)) : head).split(/\r\n|\n|\r/);
  const lines = all.slice(0, SAMPLE_LINES);
  const readings = SEPARATORS.map((separator) => readAs(lines, separator));
  const best = readings.reduce((kept, reading) => (reading.score > kept.score ? reading : kept));
  const { separator, decimalMark, data, start, width } = best;
  const preamble = lines.slice(0, start);
  const headers = preamble.flatMap((line) => {
    const text = line.replace(/^\s*(#+|\/\/|%) */, '');
    // The last that fits is taken, so the rows' own separator goes there.
    return [...new Set([separator, ...SEPARATORS])].reverse().map((mark) => splitCells(text, mark));
  });
  const fitting = headers.filter((cells) => widthOf(cells) >= 3 && (data.length === 0 || widthOf(cells) <= width + 64));
  const names =
    fitting.findLast((cells) => cells.length === width && hasAxisNames(cells)) ??
    fitting.findLast(
      (cells) => hasAxisNames(cells) && (data.length === 0 || (separator !== ' ' && cells.length > 3)),
    ) ??
    plainHeader(preamble, best);
  if (data.length === 0 && !names) {
    throw new InputError(
      `no row of x, y and z was found${all.length > SAMPLE_LINES ? ` in the first ${SAMPLE_LINES} lines` : ''}`,
    );
  }
  if (width > MAX_COLUMNS) throw new InputError(`the table has more than ${MAX_COLUMNS} columns, which is the limit`);
  const rows = data.map(({ values }) => values);
  return {
    separator,
    decimalMark,
    names,
    rows,
    firstLine: start + 1,
    preamble,
    meanLineBytes: head.length / all.length,
  };
}

function endOfLastLine(bytes: Uint8Array): number {
  return Math.max(0, bytes.lastIndexOf(0x0a), bytes.lastIndexOf(0x0d));
}

/** Without the empty cells that a spreadsheet adds at the end. */
function widthOf(cells: string[]): number {
  return cells.findLastIndex((cell) => cell !== '') + 1;
}

interface Reading extends Dialect {
  data: { index: number; values: (number | undefined)[] }[];
  /** The index of the first line of data. */
  start: number;
  /** The commonest number of cells in a row of data, and how many rows have it. */
  width: number;
  score: number;
}

function readAs(lines: string[], separator: string): Reading {
  const split = lines.map((line) => (COMMENT.test(line) ? [] : splitCells(line, separator)));
  const marks = split.flat().map(decimalMarkIn);
  const [points, commas] = [...'.,'].map((mark) => marks.filter((found) => found === mark).length);
  const hasOnlyCommas = points === 0 && !split.flat().some((cell) => /^[-+]?\d+\.\d+$/.test(cell)) && separator !== ',';
  const decimalMark = commas > points || hasOnlyCommas ? ',' : '.';
  const rows = split.flatMap((cells, index) => {
    const values = cells.map((cell) => numberInCell(cell, decimalMark));
    const numbers = values.filter((value, c) => value !== undefined && cells[c] !== '').length;
    // Several numbers in one cell show that something else separates them.
    const isSplitWrongly = cells.some(
      (cell, c) => values[c] === undefined && /^[-+\d.,]*\d(\s+[-+\d.,]+){2,}$/.test(cell),
    );
    return numbers >= 3 && !isSplitWrongly ? { index, values } : [];
  });
  const counts = new Map<number, number>();
  for (const { values } of rows) counts.set(values.length, (counts.get(values.length) ?? 0) + 1);
  const [width, score] = [...counts].reduce((most, entry) => (entry[1] >= most[1] ? entry : most), [0, 0]);
  // A title may have numbers in it, but not in the places where the data has them. A faulty row has most of them.
  const usual = rows.findLast(({ values }) => values.length === width)?.values ?? [];
  const places = usual.flatMap((value, c) => (Number.isFinite(value) ? c : [])).slice(0, 4);
  const start = split.findIndex((cells) => {
    const found = places.map((c) => Number.isFinite(numberInCell(cells[c] ?? '', decimalMark)));
    return (found[0] && found[1] && found[2]) || (found.filter(Boolean).length >= 2 && cells.length === width);
  });
  const data = rows.filter(({ index }) => index >= start);
  return { separator, decimalMark, data, start: start < 0 ? (data[0]?.index ?? lines.length) : start, width, score };
}

/** The last line before the data, if it names every column. */
function plainHeader(preamble: string[], { separator, width }: Reading): string[] | undefined {
  const line = preamble.findLast((text) => /\w/.test(text)) ?? '';
  const cells = splitCells(line, separator);
  const isHeader =
    !COMMENT.test(line) && cells.length === width && cells.filter((cell) => /\p{L}/u.test(cell)).length >= 3;
  return isHeader ? cells : undefined;
}
