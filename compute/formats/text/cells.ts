// Rows of a table as spreadsheets and instruments save them. This is the general, slow way; see `CellScanner`.

export interface Dialect {
  /** A space stands for any run of spaces and tabs. */
  separator: string;
  decimalMark: '.' | ',';
}

const MISSING = /^(|-+|\?|n\/?a|null|none|#n\/a|#[a-z/0]+[!?]|[+-]?(nan(\(\w*\))?|1\.#(ind|[qs]nan)\d*))$/i;
const INFINITE = /^[+-]?(inf(inity)?|1\.#inf\d*)$/i;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** The no-break space and the apostrophe of Windows-1252 both read as U+FFFD. */
const GROUPED = {
  '.': /^[+-]?[1-9]\d{0,2}([,'\s\u2019\ufffd]\d{3})+(\.\d*)?$/,
  ',': /^[+-]?[1-9]\d{0,2}([.'\s\u2019\ufffd]\d{3})+(,\d*)?$/,
};

/** Trimmed, and without their quotes. */
export function splitCells(line: string, separator: string): string[] {
  const unquoted = (cell: string): string =>
    cell
      .trim()
      .replace(/^"(.*)"$/s, '$1')
      .replaceAll('""', '"')
      .trim();
  if (separator === ' ') return (line.replace(/\s#.*/, '').match(/"[^"]*"|\S+/g) ?? []).map(unquoted);
  const cells: string[] = [];
  let [start, isQuoted] = [0, false];
  for (let at = 0; at <= line.length; at++) {
    // A quote in mid-cell is an inch mark.
    if (line[at] === '"') isQuoted = !isQuoted && (line[at - 1] === '"' || line.slice(start, at).trim() === '');
    if (at < line.length && (line[at] !== separator || isQuoted)) continue;
    cells.push(unquoted(line.slice(start, at)));
    start = at + 1;
  }
  return cells;
}

/** NaN for an empty cell or a word for "no value", and undefined for other text. */
export function numberInCell(cell: string, decimalMark: Dialect['decimalMark']): number | undefined {
  const signed = cell.normalize('NFKC').replace(/^\u2212/, '-');
  const digits = GROUPED[decimalMark].test(signed)
    ? signed.replace(decimalMark === '.' ? /[^-\d.]/g : /[^-\d,]/g, '')
    : signed;
  const text = digits.replace(',', '.');
  if (DECIMAL.test(text)) return Number(text);
  if (INFINITE.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  return MISSING.test(text) ? Number.NaN : undefined;
}

/** The mark that a cell must be using, if it is a number with a fraction that could not be a group of thousands. */
export function decimalMarkIn(cell: string): Dialect['decimalMark'] | undefined {
  const [, mark] = /^[-+\u2212]?[\d.,'\s\u2019\ufffd]*([.,])\d+(e[+-]?\d+)?$/i.exec(cell) ?? [];
  if (mark !== '.' && mark !== ',') return undefined;
  return GROUPED[mark === '.' ? ',' : '.'].test(cell) ? undefined : mark;
}
