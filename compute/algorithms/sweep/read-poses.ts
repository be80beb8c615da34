import { aboutFile, InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { type BlobRef, putBlob } from '../../core/store.ts';
import { grouped, quoted } from '../../core/wording.ts';
import type { ByteSource, FileSystem } from '../../formats/io/files.ts';
import { unwrap } from '../../formats/io/unwrap.ts';
import { LineScanner } from '../../formats/text/line-scanner.ts';
import type { Quaternion } from '../../geometry/camera.ts';
import { length, normalize, type Vec3 } from '../../geometry/vector.ts';
import { composed, NO_TURN, POSE_NUMBERS, turnAbout, turnOnto } from './poses.ts';

const MAX_POSES = 1_000_000;
const PLACE = ['x', 'y', 'z'];
const ALIASES: Record<string, string> = { tx: 'x', ty: 'y', tz: 'z', w: 'qw', roll: 'rx', pitch: 'ry', yaw: 'rz' };
const NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
const SPREADSHEET_ERROR = /^#(N\/A|[A-Z/0]+[!?])/;
const DEGREE = Math.PI / 180;

interface Attitude {
  names: string[];
  /** Of any length; all zeros if the values name no attitude. */
  turnOf(values: number[]): Quaternion;
}

const QUATERNION: Attitude = { names: ['qw', 'qx', 'qy', 'qz'], turnOf: (values) => values as Quaternion };
const ANGLES: Attitude = {
  names: ['rx', 'ry', 'rz'],
  turnOf: ([x, y, z]) =>
    composed(
      turnAbout([0, 0, 1], z * DEGREE),
      composed(turnAbout([0, 1, 0], y * DEGREE), turnAbout([1, 0, 0], x * DEGREE)),
    ),
};
const TOOL_AXIS: Attitude = {
  names: ['i', 'j', 'k'],
  turnOf: (values) => {
    if (length(values as Vec3) === 0) return [0, 0, 0, 0];
    const axis = normalize(values as Vec3);
    return axis[2] < 1e-12 - 1 ? [0, 1, 0, 0] : turnOnto([0, 0, 1], axis);
  },
};
const FIXED: Attitude = { names: [], turnOf: () => NO_TURN };

/** Where the place's values are in a row, and then the attitude's. */
interface Layout {
  columns: number[];
  attitude: Attitude;
  width: number;
}

export function readPoses(job: Job, files: FileSystem, path: string): Promise<BlobRef> {
  return aboutFile(path, async () => {
    const file = await files.open(path);
    try {
      return await putBlob(job.store, Float64Array.from(await parsePoses(job, await unwrap(job, file))));
    } finally {
      file.close();
    }
  });
}

async function parsePoses(job: Job, source: ByteSource): Promise<number[]> {
  const scanner = new LineScanner(source);
  const numbers: number[] = [];
  let layout: Layout | undefined;
  let title: string | undefined;
  while (await scanner.nextBlock()) {
    await job.advance('Reading poses', scanner.fraction);
    while (scanner.nextLine()) {
      const line = scanner.rest();
      const cells = cellsOf(line.replace(/^#\s*/, ''));
      if (cells.length === 0) continue;
      const names = cells.map((cell) => cell.toLowerCase().replace(/\s*[([].*|[ _](mm|cm|m|in|deg)$/, ''));
      const header = headerLayout(
        scanner,
        names.map((name) => (Object.hasOwn(ALIASES, name) ? ALIASES[name] : name)),
      );
      if (header && cells.some((cell) => /\brad/i.test(cell))) throw scanner.error('angles must be in degrees');
      if (header) layout = header;
      if (header || (line.startsWith('#') && !SPREADSHEET_ERROR.test(line))) continue;
      if (!layout && cells.slice(0, 3).filter((cell) => NUMBER.test(cell)).length < 2) {
        title = line;
        continue;
      }
      layout ??= bareLayout(job, scanner, cells.length, title);
      numbers.push(...poseOf(scanner, layout, cells));
      if (numbers.length > POSE_NUMBERS * MAX_POSES) throw scanner.error(`the limit is ${grouped(MAX_POSES)} poses`);
    }
  }
  if (numbers.length === 0) throw new InputError('there are no poses: each needs a line with x, y and z');
  return numbers;
}

/** Without the empty cells at the end. */
function cellsOf(line: string): string[] {
  const unquoted = line.replace(/"([^"]*)"/g, (_, text: string) =>
    text
      .trim()
      .replace(',', '.')
      .replace(/[;,\t]/g, ' '),
  );
  const isSpaced = !unquoted.includes(',') || /^[^\s,]+(,\d+)?( +[^\s,]+(,\d+)?){2,}$/.test(unquoted);
  const separator = [';', '\t', '|'].find((mark) => unquoted.includes(mark)) ?? (isSpaced ? /\s+/ : ',');
  const cells = unquoted.split(separator).map((cell) => cell.trim().replace('−', '-'));
  while (cells.at(-1) === '') cells.pop();
  return cells;
}

function headerLayout(scanner: LineScanner, names: string[]): Layout | undefined {
  if (!PLACE.every((name) => names.includes(name))) return undefined;
  const attitudes = [QUATERNION, ANGLES, TOOL_AXIS];
  const attitude = attitudes.find((one) => one.names.every((name) => names.includes(name))) ?? FIXED;
  const partial = [QUATERNION, ANGLES].find((one) => one.names.some((name) => names.includes(name)));
  if (attitude === FIXED && partial) throw scanner.error(`a turn needs all of the columns ${partial.names.join(', ')}`);
  if (attitude === FIXED && names.some((name) => /^[abc]$|^q\d$|^rot|angle/.test(name))) {
    throw scanner.error('name the columns of a turn qw, qx, qy, qz, or rx, ry, rz, or i, j, k');
  }
  return { columns: [...PLACE, ...attitude.names].map((name) => names.indexOf(name)), attitude, width: names.length };
}

function bareLayout(job: Job, scanner: LineScanner, width: number, title: string | undefined): Layout {
  const attitude = [FIXED, ANGLES, QUATERNION].find(({ names }) => names.length + 3 === width);
  if (!attitude) throw scanner.error(`${width} columns need a header line that names x, y and z`);
  const names = [...PLACE, ...attitude.names];
  if (attitude !== FIXED || title)
    job.warn(`no header names the poses' columns, so they were taken as ${names.join(', ')}`);
  return { columns: [...names.keys()], attitude, width };
}

function poseOf(scanner: LineScanner, { columns, attitude, width }: Layout, cells: string[]): number[] {
  if (cells.length > width) throw scanner.error(`there are ${cells.length} values, where ${width} were expected`);
  const values = columns.map((column) => {
    const cell = cells[column];
    if (!cell) throw scanner.error('a value is missing');
    const value = NUMBER.test(cell) ? Number(cell.replace(',', '.')) : Number.NaN;
    if (!(Math.abs(value) < 1e18)) throw scanner.error(`${quoted(cell)} is not a usable number`);
    return value;
  });
  const turn = attitude.turnOf(values.slice(3));
  const size = Math.hypot(...turn);
  if (size === 0) throw scanner.error(`${attitude.names.join(', ')} are all zero`);
  return [...values.slice(0, 3), ...turn.map((value) => value / size)];
}
