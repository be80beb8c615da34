// The ten lines before each scan of a PTX file: its columns, its rows, the scanner's place and axes, and a matrix.
import { grouped } from '../../core/wording.ts';
import { quaternionOfRotation, type Rotation, rotationOfQuaternion, transposed } from '../../geometry/camera.ts';
import type { ScannerPose } from '../../geometry/cloud/scans.ts';
import { cross, dot, length, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { cutShort } from '../io/files.ts';
import type { LineScanner } from '../text/line-scanner.ts';

/** Rows and columns are numbered in float32 while they are read. */
const MAX_SIDE = 2 ** 24;
const LINE_LENGTHS = [1, 1, 3, 3, 3, 3, 4, 4, 4, 4];

export interface ScanHeader {
  columns: number;
  rows: number;
  /** Takes the points as they are written to their registered places. By rows; it need not be a rotation. */
  matrix: Rotation;
  shift: Vec3;
  pose?: ScannerPose;
}

/** Undefined at the end of the file. */
export async function readScanHeader(lines: LineScanner): Promise<ScanHeader | undefined> {
  const values: number[][] = [];
  while (values.length < LINE_LENGTHS.length) {
    if (!(await lines.advanceLine())) {
      if (values.length === 0) return undefined;
      throw cutShort("it ends inside a scan's header");
    }
    if (lines.hasMore()) values.push(headerLine(lines, LINE_LENGTHS[values.length]));
  }
  const [[columns], [rows], position] = values;
  // The matrix multiplies a row vector, so its shift is the last line. Some programs write it the other way round.
  const written = values.slice(6);
  const isByRows = written.slice(0, 3).some((line) => line[3] !== 0);
  const linear = written.slice(0, 3).map((line) => vectorAt(line, 0)) as Rotation;
  const matrix = isByRows ? linear : transposed(linear);
  const shift = vectorAt(isByRows ? written.map((line) => line[3]) : written[3], 0);
  if (dot(matrix[0], cross(matrix[1], matrix[2])) === 0) throw lines.error("the scan's matrix flattens its points");

  // Points that are written already registered have a matrix that does nothing, and the scanner's place above it.
  const isRegistered = length(shift) === 0 && length(vectorAt(position, 0)) > 0;
  const turn = isRegistered ? transposed(values.slice(3, 6) as Rotation) : matrix;
  const pose = {
    rotation: rotationOfQuaternion(quaternionOfRotation(turn)),
    position: isRegistered ? vectorAt(position, 0) : shift,
  };
  const isPlainList = Math.min(columns, rows) === 1 && length(pose.position) === 0;
  return { columns, rows, matrix, shift, pose: isPlainList ? undefined : pose };
}

function headerLine(lines: LineScanner, count: number): number[] {
  const values: number[] = [];
  while (lines.hasMore() && values.length <= count) values.push(lines.number());
  if (count === 1 && (values.length > 1 || !Number.isInteger(values[0]) || values[0] < 0))
    throw lines.unexpected('a scan should begin with its numbers of columns and rows, each on a line of its own');
  if (values.length !== count || !values.every((value) => Math.abs(value) < 1e30))
    throw lines.unexpected(`this line of a scan's header should hold ${count} numbers`);
  return values;
}

/** Whether the scan's points can be numbered by row and column, as those of a plain list cannot. */
export function hasRowsAndColumns({ columns, rows }: ScanHeader): boolean {
  return Math.min(columns, rows) > 1 && Math.max(columns, rows) <= MAX_SIDE;
}

export function gridInWords({ columns, rows }: ScanHeader): string {
  return `${grouped(columns)} by ${grouped(rows)} points`;
}
