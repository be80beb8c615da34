// The sections of a legacy VTK file that holds lines, as versions 2 to 5.1 lay them out.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { quoted } from '../../core/wording.ts';
import { cutShort } from '../io/files.ts';
import { VtkScanner } from './vtk-scanner.ts';

export interface VtkCell {
  points: Float64Array;
  isLine: boolean;
}

export interface VtkDataset {
  title: string;
  points: Float64Array;
  /** In the order of the cell arrays. */
  cells: VtkCell[];
  /** Those of one component, by their names in lower case. */
  pointArrays: Map<string, Float64Array>;
  cellArrays: Map<string, Float64Array>;
}

/** The components of the arrays whose heading is a keyword, a name and a type. */
const COMPONENTS = new Map([
  ['vectors', 3],
  ['normals', 3],
  ['tensors', 9],
  ['tensors6', 6],
  ['global_ids', 1],
  ['pedigree_ids', 1],
  ['edge_flags', 1],
]);
/** Cell types 1 and 2 are vertices, 3 and 4 lines, and the higher ones surfaces and solids. */
const LAST_VERTEX_TYPE = 2;
const LAST_LINE_TYPE = 4;

function countOf(word: string | undefined): number {
  if (!/^\d+$/.test(word ?? '')) throw new InputError(`${quoted(word ?? '')} stands where a count should`);
  return Number(word);
}

const notLines = (what: string): InputError =>
  new InputError(`the file holds ${what}, and only lines are read from VTK`);

function readCells(scanner: VtkScanner, count: number, size: number): Float64Array[] {
  const offsetType = scanner.take('offsets')?.[1];
  const mismatch = new InputError("the cells' sizes do not add up");
  if (offsetType) {
    const offsets = scanner.array(count, offsetType);
    const points = scanner.array(size, scanner.keywords()[1]);
    if (offsets.some((offset, at) => !(offset >= (offsets[at - 1] ?? 0) && offset <= size))) throw mismatch;
    return Array.from(offsets.subarray(1), (end, cell) => points.subarray(offsets[cell], end));
  }
  const values = scanner.array(size, 'int');
  const cells: Float64Array[] = [];
  for (let at = 0; at < size; at += values[at] + 1) {
    if (!(Number.isInteger(values[at]) && values[at] >= 0 && at + values[at] < size)) throw mismatch;
    cells.push(values.subarray(at + 1, at + 1 + values[at]));
  }
  if (cells.length !== count) throw mismatch;
  return cells;
}

/** Reads one attribute of `count` points or cells, or a field of several, and keeps those of one component. */
function readAttribute(scanner: VtkScanner, words: string[], count: number, arrays: Map<string, Float64Array>): void {
  const [keyword, name, third, fourth] = words;
  const colorType = scanner.isBinary ? 'unsigned_char' : 'float';
  const read = (arrayName: string, components: number, tuples: number, type: string): void => {
    const values = scanner.array(tuples, type, components);
    if (components === 1 && values.length === count) arrays.set(arrayName, values);
  };
  if (keyword === 'field') {
    for (let left = countOf(third); left > 0; left--) {
      const [arrayName, components, tuples, type] = scanner.keywords();
      if (!arrayName) throw cutShort('it ends inside a field');
      if (arrayName !== 'null_array') read(arrayName, countOf(components), countOf(tuples), type);
    }
  } else if (keyword === 'scalars') {
    scanner.take('lookup_table');
    read(name, countOf(fourth ?? '1'), count, third);
  } else if (keyword === 'color_scalars') scanner.array(count, colorType, countOf(third));
  else if (keyword === 'lookup_table') scanner.array(countOf(third), colorType, 4);
  else if (keyword === 'texture_coordinates') scanner.array(count, fourth, countOf(third));
  else {
    const components = COMPONENTS.get(keyword);
    if (!components) throw new InputError(`${quoted(keyword)} is not a section of a VTK file`);
    scanner.array(count, third, components);
  }
}

export async function parseVtk(job: Job, bytes: Uint8Array): Promise<VtkDataset> {
  const scanner = new VtkScanner(bytes);
  if (!/^#\s*vtk/i.test(scanner.line())) throw new InputError('the file does not begin as a legacy VTK file does');
  const title = scanner.line();
  const [encoding] = scanner.keywords();
  if (encoding !== 'ascii' && encoding !== 'binary') throw new InputError('the third line is neither ASCII nor BINARY');
  scanner.isBinary = encoding === 'binary';
  const [, kind = ''] = scanner.keywords();
  if (kind !== 'polydata' && kind !== 'unstructured_grid') throw notLines(`a dataset of type ${quoted(kind)}`);

  const set: VtkDataset = {
    title,
    points: new Float64Array(),
    cells: [],
    pointArrays: new Map(),
    cellArrays: new Map(),
  };
  let owner = { count: 0, arrays: new Map<string, Float64Array>() };
  for (let words = scanner.keywords(); words.length > 0; words = scanner.keywords()) {
    await job.advance('Reading', scanner.fraction);
    const [keyword, first, second] = words;
    if (keyword === 'points') set.points = scanner.array(countOf(first), second, 3);
    else if (keyword === 'point_data') owner = { count: countOf(first), arrays: set.pointArrays };
    else if (keyword === 'cell_data') owner = { count: countOf(first), arrays: set.cellArrays };
    else if (keyword === 'polygons' || keyword === 'triangle_strips') {
      if (readCells(scanner, countOf(first), countOf(second)).length > 0) throw notLines('a surface');
    } else if (keyword === 'vertices' || keyword === 'lines' || keyword === 'cells') {
      const isLine = keyword !== 'vertices';
      const cells = readCells(scanner, countOf(first), countOf(second)).map((points) => ({ points, isLine }));
      set.cells = isLine ? set.cells.concat(cells) : cells.concat(set.cells);
    } else if (keyword === 'cell_types') {
      const types = scanner.array(countOf(first), 'int');
      if (types.some((type) => type > LAST_LINE_TYPE)) throw notLines('a surface or a solid');
      for (const [index, cell] of set.cells.entries()) cell.isLine = types[index] > LAST_VERTEX_TYPE;
    } else readAttribute(scanner, words, owner.count, owner.arrays);
  }
  return set;
}
