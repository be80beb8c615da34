// The sections of a legacy VTK file, as versions 2 to 5.1 lay them out.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { quoted } from '../../core/wording.ts';
import { WORLD_AXES } from '../../geometry/grid-frame.ts';
import { scale, vec3 } from '../../geometry/vector.ts';
import { cutShort } from '../io/files.ts';
import type { PatientPlacement } from '../volume/volume.ts';
import { CELL, type Dataset, type VtkArray, type VtkCells } from './dataset.ts';
import { VtkScanner } from './vtk-scanner.ts';

/** The arrays whose heading is a keyword, a name and a type, with their components. */
const COMPONENTS = new Map([
  ['vectors', 3],
  ['normals', 3],
  ['tensors', 9],
  ['tensors6', 6],
  ['global_ids', 1],
  ['pedigree_ids', 1],
  ['edge_flags', 1],
]);
const CELL_SECTIONS = new Map<string, number>([
  ['vertices', CELL.polyVertex],
  ['lines', CELL.polyLine],
  ['polygons', CELL.polygon],
  ['triangle_strips', CELL.strip],
  ['cells', CELL.polyLine],
]);
const IMAGE_KEYWORDS = ['dimensions', 'spacing', 'aspect_ratio', 'origin', 'direction'];

function countOf(word: string | undefined): number {
  if (!/^\d+$/.test(word ?? '')) throw new InputError(`${quoted(word ?? '')} stands where a count should`);
  return Number(word);
}

function readCells(scanner: VtkScanner, count: number, size: number): Omit<VtkCells, 'types'> {
  const offsetType = scanner.take('offsets')?.[1];
  if (offsetType) {
    const ends = scanner.array(count, offsetType).values.subarray(1);
    return { ends, points: scanner.array(size, scanner.keywords()[1]).values };
  }
  // Each cell's size comes before its points, which are moved up over the sizes.
  const { values } = scanner.array(size, 'int');
  const ends = new Uint32Array(Math.min(count, size));
  let [cell, at] = [0, 0];
  for (; at < size && cell < count && values[at] >= 0 && at + values[at] < size; cell++) {
    const end = at + values[at] + 1;
    for (at++; at < end; at++) values[at - cell - 1] = values[at];
    ends[cell] = at - cell - 1;
  }
  if (cell < count || at < size) throw new InputError("the cells' sizes do not add up");
  return { ends, points: values.subarray(0, size - count) };
}

/** Reads one attribute of `count` points or cells, or a field of several. */
function readAttribute(scanner: VtkScanner, words: string[], count: number): VtkArray[] {
  const [keyword, name, third, fourth] = words;
  const colorType = scanner.isBinary ? 'unsigned_char' : 'float';
  const read = (title = '', components: number, tuples: number, type: string): VtkArray => ({
    name: title.replace(/(%[\da-f]{2})+/gi, (escapes) => new URLSearchParams(`a=${escapes}`).get('a') ?? ''),
    components,
    ...scanner.array(tuples, type, components),
  });
  if (keyword === 'field') {
    const arrays: VtkArray[] = [];
    for (let left = countOf(third); left > 0; left--) {
      const [title, components, tuples, type] = scanner.words();
      if (!title) throw cutShort('it ends inside a field');
      if (title !== 'NULL_ARRAY') arrays.push(read(title, countOf(components), countOf(tuples), type));
    }
    return arrays;
  }
  if (keyword === 'scalars') {
    scanner.take('lookup_table');
    return [{ ...read(name, countOf(fourth ?? '1'), count, third), role: 'scalars' }];
  }
  if (keyword === 'color_scalars') {
    const { values, ...format } = read(name, countOf(third), count, colorType);
    const bytes = scanner.isBinary ? values : new Uint8Array(values.map((value) => Math.round(255 * value)));
    return [{ ...format, type: 'uint8', values: bytes, role: 'scalars' }];
  }
  if (keyword === 'texture_coordinates') return [{ ...read(name, countOf(third), count, fourth), role: 'uv' }];
  if (keyword === 'lookup_table') {
    scanner.array(countOf(third), colorType, 4);
    return [];
  }
  const components = COMPONENTS.get(keyword);
  if (!components) throw new InputError(`${quoted(keyword)} is not a section of a VTK file`);
  return [{ ...read(name, components, count, third), ...(keyword === 'normals' && { role: 'normal' }) }];
}

function imageOf(lines: Map<string, number[]>): PatientPlacement {
  const spacing = lines.get('spacing') ?? lines.get('aspect_ratio') ?? [1, 1, 1];
  const direction = lines.get('direction') ?? WORLD_AXES.flat();
  const [i, j, k] = [0, 1, 2].map((axis) =>
    scale(
      vec3((c) => direction[3 * c + axis]),
      spacing[axis],
    ),
  );
  return {
    sizes: vec3((axis) => lines.get('dimensions')?.[axis] ?? 0),
    steps: [i, j, k],
    firstCentre: vec3((c) => lines.get('origin')?.[c] ?? 0),
  };
}

export async function parseLegacy(job: Job, bytes: Uint8Array): Promise<Dataset> {
  const scanner = new VtkScanner(bytes);
  if (!/^#\s*vtk/i.test(scanner.line())) throw new InputError('the file does not begin as a legacy VTK file does');
  const note = scanner.line();
  const [encoding] = scanner.keywords();
  if (encoding !== 'ascii' && encoding !== 'binary') throw new InputError('the third line is neither ASCII nor BINARY');
  scanner.isBinary = encoding === 'binary';
  const kind = scanner.keywords()[1]?.toLowerCase() ?? '';
  if (!['polydata', 'unstructured_grid', 'structured_points'].includes(kind))
    throw new InputError(
      `the file holds a dataset of type ${quoted(kind)}; polygonal data, unstructured grids and images are read`,
    );

  const set: Dataset = { note, points: new Float32Array(), cells: [], pointArrays: [], cellArrays: [] };
  const imageLines = new Map<string, number[]>();
  const sections = new Map<string, VtkCells>();
  let owner = { count: 0, arrays: [] as VtkArray[] };
  for (let words = scanner.keywords(); words.length > 0; words = scanner.keywords()) {
    await job.advance('Reading', scanner.fraction);
    const [keyword, first, second] = words;
    const types = CELL_SECTIONS.get(keyword);
    const grid = sections.get('cells');
    if (types) sections.set(keyword, { types, ...readCells(scanner, countOf(first), countOf(second)) });
    else if (keyword === 'points') set.points = scanner.array(countOf(first), second, 3).values;
    else if (keyword === 'point_data') owner = { count: countOf(first), arrays: set.pointArrays };
    else if (keyword === 'cell_data') owner = { count: countOf(first), arrays: set.cellArrays };
    else if (keyword === 'cell_types' && grid) grid.types = scanner.array(countOf(first), 'int').values;
    else if (IMAGE_KEYWORDS.includes(keyword)) imageLines.set(keyword, words.slice(1).map(Number));
    else for (const array of readAttribute(scanner, words, owner.count)) owner.arrays.push(array);
  }
  set.cells = [...CELL_SECTIONS.keys()].flatMap((keyword) => sections.get(keyword) ?? []);
  return kind === 'structured_points' ? { ...set, image: imageOf(imageLines) } : set;
}
