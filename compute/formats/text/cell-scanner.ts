import type { ByteSource } from '../io/files.ts';
import type { Dialect } from './cells.ts';
import { LineScanner } from './line-scanner.ts';

const [TAB, LF, CR, SPACE, QUOTE, DOT, COMMA] = [0x09, 0x0a, 0x0d, 0x20, 0x22, 0x2e, 0x2c];

/** A spreadsheet's last row, which in a list of named points would pass for one more. */
const SUMMARIES = ['total', 'totals', 'subtotal', 'grand total', 'sum', 'mean', 'average'];
const SUMMARY_STARTS: ReadonlySet<number> = new Set(
  SUMMARIES.map((word) => keyOf(word.charCodeAt(0), word.charCodeAt(1), word.charCodeAt(2))),
);

/** Three letters, in either case. */
function keyOf(first: number, second: number, third: number): number {
  return (first << 16) | (second << 8) | third | 0x202020;
}

export function isSummary(firstCell: string): boolean {
  return SUMMARIES.includes(firstCell.toLowerCase().replace(/:$/, ''));
}

/** Reads a table's ordinary rows straight from bytes, and leaves any other row to `splitCells`. */
export class CellScanner extends LineScanner {
  private readonly separator: number;
  private readonly decimalMark: number;

  constructor(source: ByteSource, { separator, decimalMark }: Dialect, blockBytes?: number) {
    super(source, blockBytes);
    this.separator = separator.charCodeAt(0);
    this.decimalMark = decimalMark === '.' ? DOT : COMMA;
  }

  /**
   * Puts cell `c` of the line in `values[first + slots[c]]`, passing over those whose slot is negative.
   * False, with the line still unread, unless it has just those cells and all that have a slot are plain numbers.
   * A row that may be a summary is left unread too.
   */
  plainRow(slots: Int32Array, values: Float64Array, first: number): boolean {
    const { bytes, separator, decimalMark } = this;
    const start = this.at;
    const blank = separator === TAB ? SPACE : TAB;
    const bareMark = decimalMark === separator ? DOT : decimalMark;
    let cell = 0;
    for (; cell < slots.length; cell++) {
      while (bytes[this.at] === SPACE || bytes[this.at] === blank) this.at++;
      const isQuoted = bytes[this.at] === QUOTE;
      if (isQuoted) this.at++;
      if (cell === 0 && slots[0] < 0 && this.mayBeSummary()) break;
      if (slots[cell] < 0) this.skipText(isQuoted ? QUOTE : separator);
      else {
        const value = this.plainNumber(isQuoted ? decimalMark : bareMark);
        if (Number.isNaN(value)) break;
        values[first + slots[cell]] = value;
      }
      if (isQuoted && bytes[this.at++] !== QUOTE) break;
      const end = this.at;
      while (bytes[this.at] === SPACE || bytes[this.at] === blank) this.at++;
      const isLineEnd = bytes[this.at] === LF || bytes[this.at] === CR;
      if (cell === slots.length - 1 ? !isLineEnd : isLineEnd) break;
      if (!isLineEnd && (separator === SPACE ? this.at === end : bytes[this.at++] !== separator)) break;
    }
    if (cell < slots.length) this.at = start;
    return cell === slots.length;
  }

  /** The whole line, since an empty first cell is lost by trimming. */
  rawLine(): string {
    const start = this.at;
    const text = this.rest();
    let tabs = 0;
    while (this.separator === TAB && this.bytes[start + tabs] === TAB) tabs++;
    return '\t'.repeat(tabs) + text;
  }

  private mayBeSummary(): boolean {
    const { bytes, at } = this;
    return SUMMARY_STARTS.has(keyOf(bytes[at], bytes[at + 1], bytes[at + 2]));
  }

  private skipText(end: number): void {
    const { bytes } = this;
    const otherEnd = end === SPACE ? TAB : end;
    for (let byte = bytes[this.at]; byte !== end && byte !== otherEnd && byte !== LF && byte !== CR; )
      byte = bytes[++this.at];
  }
}
