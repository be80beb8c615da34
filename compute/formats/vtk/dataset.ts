// VTK's own model of data, which both its legacy and its XML files hold.
import { InputError } from '../../core/errors.ts';
import type { NumberArray, NumberType } from '../../core/scalars.ts';
import type { PatientPlacement } from '../volume/volume.ts';

/** VTK's numbers for them. Every higher one is a solid or is curved. */
export const CELL = {
  vertex: 1,
  polyVertex: 2,
  line: 3,
  polyLine: 4,
  triangle: 5,
  strip: 6,
  polygon: 7,
  pixel: 8,
  quad: 9,
} as const;

export interface ArrayFormat {
  name: string;
  type: NumberType;
  components: number;
  /** The attribute that it is, if the file says. */
  role?: 'color' | 'normal' | 'uv' | 'scalars';
}

export interface VtkArray extends ArrayFormat {
  values: NumberArray;
}

export interface VtkCells {
  /** Of all of them, or of each. */
  types: number | NumberArray;
  /** Where each cell ends in `points`. */
  ends: NumberArray;
  points: NumberArray;
}

export interface VtkPiece {
  points: NumberArray;
  /** In the order of the cell arrays. */
  cells: VtkCells[];
  pointArrays: VtkArray[];
  cellArrays: VtkArray[];
}

export interface Dataset extends VtkPiece {
  /** The title, or the strings of the whole set. */
  note: string;
  /** Of structured points, which have no list of points or cells. */
  image?: PatientPlacement;
}

export function checkCells({ ends, points }: VtkCells, pointCount: number): void {
  for (let cell = 0, start = 0; cell < ends.length; start = ends[cell++]) {
    if (!(Number.isInteger(ends[cell]) && ends[cell] >= start && ends[cell] <= points.length))
      throw new InputError("the cells' sizes do not add up");
  }
  for (let at = 0; at < points.length; at++) {
    if (!(Number.isInteger(points[at]) && points[at] >= 0 && points[at] < pointCount))
      throw new InputError('a cell names a point that is not in the file');
  }
}

/** A cell's points are `points[start]` up to `points[end]`. */
export function forEachCell(
  lists: readonly VtkCells[],
  visit: (type: number, points: NumberArray, start: number, end: number) => void,
): void {
  for (const { types, ends, points } of lists) {
    for (let cell = 0, start = 0; cell < ends.length; start = ends[cell++])
      visit(typeof types === 'number' ? types : types[cell], points, start, ends[cell]);
  }
}
