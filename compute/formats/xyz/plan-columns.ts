// Decides what each column of a table means: by its name, or else by its place and values.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { listed, quoted } from '../../core/wording.ts';
import { COLOR, type ColumnFormat, NORMAL, unusedName } from '../../geometry/attribute.ts';
import { AXIS_NAMES, attributeName, COLOR_NAMES, columnsNamed, NORMAL_NAMES } from './column-names.ts';
import type { Table } from './sniff-table.ts';

export interface ColumnPlan {
  /** For each of the table's columns, its place in a record of float64 values; negative if it is not read. */
  slots: Int32Array;
  /** What follows x, y and z in a record. */
  formats: ColumnFormat[];
  /** The point numbers and codes of a surveyor's list, among which a name is no fault, and gives no value. */
  mayHoldText: number[];
}

/** Map coordinates are larger than this, and heights and point numbers seldom are. */
const LEAST_MAP_COORDINATE = 100_000;

export function planColumns(job: Job, { names, rows }: Table): ColumnPlan {
  const width = Math.max(names?.length ?? 0, ...rows.map((row) => row.length));
  const columns = Array.from({ length: width }, (_, c) => rows.filter((row) => c < row.length).map((row) => row[c]));
  const numbers = columns.map((cells) => cells.filter((cell): cell is number => Number.isFinite(cell)));
  const texts = columns.map((cells) => cells.filter((cell) => cell === undefined).length);
  // A named column that starts out empty may have values further down.
  let free = [...columns.keys()].filter((c) => numbers[c].length > texts[c] || (texts[c] === 0 && names?.[c]));
  const label = (c: number): string => (names?.[c] ? quoted(names[c]) : `column ${c + 1}`);

  const groups: { name: string; columns: number[] }[] = [];
  const take = (name: string, taken: number[] | undefined): boolean => {
    if (!taken?.every((c) => free.includes(c))) return false;
    groups.push({ name: unusedName(name, groups), columns: taken });
    free = free.filter((c) => !taken.includes(c));
    return true;
  };

  const namedAxes = names && columnsNamed(names, AXIS_NAMES);
  // Text under a coordinate's name is a fault to report with its line, not a column to pass over.
  if (namedAxes) free = [...new Set([...free, ...namedAxes])].sort((a, b) => a - b);
  const hasIds = namedAxes
    ? free[0] < Math.min(...namedAxes) && numbers[free[0]].every(Number.isInteger)
    : free.length > 3 && arePointNumbers(free.slice(0, 4).map((c) => numbers[c]));
  const isPointList = hasIds || (free[0] > 0 && texts[0] > 0);
  const mayHoldText = isPointList ? free.filter((c) => numbers[c].every(Number.isInteger)) : [];
  if (!take('position', namedAxes)) {
    const [first, ...others] = free.map((c) => numbers[c]);
    if (others.length === 2 && others.every(isOnMap) && first.every(Number.isInteger) && !isOnMap(first))
      throw new InputError('the table has point numbers, eastings and northings, but no heights');
    const axes = hasIds ? free.slice(1, 4) : free.slice(0, 3);
    if (axes.length < 3) throw new InputError('the table has fewer than three columns of numbers');
    take('position', axes);
    if (names || hasIds)
      job.warn(`took ${listed(axes.map(label), 'and')} as x, y and z; a header row of "x y z" chooses others`);
    if (hasIds && !names) take('id', [free[0]]);
  }

  if (names) {
    take(COLOR, columnsNamed(names, COLOR_NAMES));
    take(NORMAL, columnsNamed(names, NORMAL_NAMES));
  } else {
    const triples = (): number[][] =>
      free
        .slice(2)
        .map((last, at) => [free[at], free[at + 1], last])
        .filter(([a, , c]) => c - a === 2);
    const valuesOf = (triple: number[]): number[][] => triple.map((c) => numbers[c]);
    take(
      NORMAL,
      triples().findLast((triple) => areNormals(valuesOf(triple))),
    );
    take(COLOR, likeliestColors(triples(), valuesOf));
    if (free.length === 1) take('intensity', free);
  }
  for (const c of free) take(names?.[c] ? attributeName(names[c]) : `column_${c + 1}`, [c]);

  const slots = new Int32Array(width).fill(-1);
  for (const [slot, c] of groups.flatMap((group) => group.columns).entries()) slots[c] = slot;
  const unread = [...columns.keys()].filter((c) => slots[c] < 0 && texts[c] > 0);
  if (unread.length > 0) job.warn(`not read from the file: the text in ${listed(unread.map(label), 'and')}`);
  return {
    slots,
    mayHoldText: mayHoldText.filter((c) => slots[c] > 2),
    formats: groups.slice(1).map(({ name, columns }) => ({ name, type: 'float64', components: columns.length })),
  };
}

/**
 * Surveyors' lists begin with a point number, in any order. A grid's rows begin with a whole number too, but one that
 * repeats, or else all of their columns are whole.
 */
function arePointNumbers([first, second, third, fourth]: number[][]): boolean {
  if (!first.every((value) => Number.isInteger(value) && value >= 0)) return false;
  if ([second, third].every(isOnMap) && fourth.every((value) => Math.abs(value) < LEAST_MAP_COORDINATE / 10))
    return true;
  const hasDecimals = (column: number[]): boolean => !column.every(Number.isInteger);
  // A point that was shot again may keep its number.
  const isDistinct = first.length > 1 && new Set(first).size >= 0.8 * first.length;
  const rises = first.every((value, row) => row === 0 || value > first[row - 1]);
  return isDistinct && ((hasDecimals(second) && hasDecimals(third)) || (rises && hasDecimals(fourth)));
}

function isOnMap(column: number[]): boolean {
  return column.length > 0 && column.every((value) => Math.abs(value) > LEAST_MAP_COORDINATE);
}

function areNormals([xs, ys, zs]: number[][]): boolean {
  const lengths = xs.map((x, row) => Math.hypot(x, ys[row], zs[row]));
  return lengths.some((length) => length > 0) && lengths.every((length) => length === 0 || Math.abs(length - 1) < 0.02);
}

/** Of several triples that could be colours, the one whose columns are most alike; on a tie the last, as in PTS. */
function likeliestColors(triples: number[][], valuesOf: (triple: number[]) => number[][]): number[] | undefined {
  const scored = triples.flatMap((triple) => {
    const [reds, greens, blues] = valuesOf(triple);
    const all = [...reds, ...greens, ...blues];
    const isWhole = all.every((value) => Number.isInteger(value) && value >= 0 && value <= 65_535);
    if (!isWhole && !all.every((value) => value >= 0 && value <= 1)) return [];
    const spread = reds.reduce(
      (sum, red, row) => sum + Math.abs(red - greens[row]) + Math.abs(blues[row] - greens[row]),
      0,
    );
    // Scanners put intensity first, so an earlier triple must be much the likelier.
    return { triple, cost: triple === triples.at(-1) ? spread / 2 : spread };
  });
  return scored.reduce((best, next) => (next.cost <= best.cost ? next : best), scored[0])?.triple;
}
