// What a VTK dataset is to us: a mesh if it has faces, else curves if it has lines, else a cloud; or a volume.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { bytesOf, isFloat, MEGABYTE } from '../../core/scalars.ts';
import { counted, grouped, quoted } from '../../core/wording.ts';
import { COLOR, type Column, NORMAL, UV, unusedName } from '../../geometry/attribute.ts';
import { buildMesh } from '../../geometry/build-mesh.ts';
import { buildCloudFromColumns } from '../../geometry/cloud/from-columns.ts';
import { FaceList } from '../../geometry/face-list.ts';
import type { LayerData } from '../../geometry/layer.ts';
import { type NamedValues, radiiAmong, storeLines } from '../curves/from-lines.ts';
import { MAX_NODES } from '../curves/node-columns.ts';
import type { Reader } from '../format.ts';
import { cutShort, readRange } from '../io/files.ts';
import { type Noted, readFrameNote } from '../io/frame-note.ts';
import { knownMeasure } from '../volume/export-volume.ts';
import { importVolume } from '../volume/import-volume.ts';
import { RAS_TO_LPS, rescaled } from '../volume/placement.ts';
import { checkSizes, notScalars, type PatientPlacement } from '../volume/volume.ts';
import { CELL, checkCells, type Dataset, forEachCell, type VtkArray } from './dataset.ts';
import { parseLegacy } from './parse-legacy.ts';
import { parseVtp } from './parse-vtp.ts';

const MAX_MEGABYTES = 2000;
const MAX_NAMES_SHOWN = 5;

export const readVtk = readerOf(parseLegacy);
export const readVtp = readerOf(parseVtp);

function readerOf(parse: (job: Job, bytes: Uint8Array) => Promise<Dataset>): Reader {
  return async (job, source) => {
    if (source.size > MAX_MEGABYTES * MEGABYTE)
      throw new InputError(`a VTK file may be up to ${grouped(MAX_MEGABYTES)} MB`);
    const set = await parse(job, await readRange(source, 0, source.size));
    const noted = readFrameNote(set.note);
    return {
      ...noted.frame,
      data: await (set.image ? volumeOf(job, set, set.image, noted) : shapeOf(job, set, noted)),
    };
  };
}

function warnOfUnread(job: Job, what: string, arrays: readonly VtkArray[]): void {
  const names = arrays.slice(0, MAX_NAMES_SHOWN).map(({ name }) => quoted(name));
  if (names.length > 0) job.warn(`passed over ${counted(arrays.length, what)}: ${names.join(', ')}`);
}

function volumeOf(job: Job, { pointArrays }: Dataset, image: PatientPlacement, noted: Noted): Promise<LayerData> {
  checkSizes(image.sizes);
  const array = pointArrays.find(({ role }) => role === 'scalars') ?? pointArrays.at(0);
  if (!array) throw new InputError('the image has no values at its points');
  if (array.components !== 1) throw notScalars(array.components);
  const others = pointArrays.filter((other) => other !== array);
  warnOfUnread(job, 'further array', others);
  const bytes = bytesOf(array.values);
  return importVolume(job, {
    ...(noted.isRas ? rescaled(image, RAS_TO_LPS) : image),
    stream: { size: bytes.length, read: async (at, into) => into.set(bytes.subarray(at, at + into.length)) },
    ...{ offset: 0, type: array.type, isBigEndian: false, layers: 1, repeats: 1, conventions: {} },
    measure: knownMeasure(noted.measure),
  });
}

function shapeOf(job: Job, set: Dataset, { subject, isRas }: Noted): Promise<LayerData> {
  const count = set.points.length / 3;
  if (count === 0) throw cutShort('it holds no points');
  for (const cells of set.cells) checkCells(cells, count);
  const points = set.points instanceof Float32Array ? set.points : new Float64Array(set.points);
  const arrays = set.pointArrays.filter(({ values, components }) => components && values.length === components * count);
  for (const values of isRas ? [points, ...arrays.filter(isNormal).map((array) => array.values)] : [])
    for (let at = 0; at < values.length; at++) values[at] *= RAS_TO_LPS[at % 3];

  const { faces, lineCount } = facesOf(set);
  if (faces.triangleCount > 0) {
    if (lineCount > 0) job.warn(`passed over ${counted(lineCount, 'line')} among the faces`);
    const lost = set.cellArrays.filter((array) => !isNormal(array));
    warnOfUnread(job, 'cell array', lost);
    return buildMesh(job, { points, indices: faces.triangulate(points), columns: columnsOf(arrays) });
  }
  if (lineCount > 0 || subject === 'Curves') return curvesOf(job, { ...set, points, pointArrays: arrays });
  return buildCloudFromColumns(job, new Float64Array(points), columnsOf(arrays));
}

function facesOf({ cells }: Dataset): { faces: FaceList; lineCount: number } {
  const faces = new FaceList();
  let lineCount = 0;
  forEachCell(cells, (type, points, start, end) => {
    if (!(type <= CELL.quad))
      throw new InputError('the grid has solid or curved cells; extract its surface in the program that made it');
    if (type <= CELL.polyLine) lineCount += type >= CELL.line ? 1 : 0;
    else if (type === CELL.strip || type === CELL.pixel || end - start === 3) {
      for (let at = start, odd = 0; at + 2 < end; at++, odd ^= 1)
        faces.addTriangle(points[at + odd], points[at + 1 - odd], points[at + 2]);
    } else faces.addPolygon(points.subarray(start, end), end - start);
  });
  return { faces, lineCount };
}

function isNormal({ name, role, type, components }: VtkArray): boolean {
  return components === 3 && isFloat(type) && (role === 'normal' || /^normals?$/i.test(name));
}

function columnsOf(arrays: readonly VtkArray[]): Column[] {
  const columns: Column[] = [];
  for (const array of arrays) {
    const { name, role, type, components, values } = array;
    const isColor =
      type === 'uint8' && [3, 4].includes(components) && (role === 'scalars' || /^(rgba?|colou?rs?)$/i.test(name));
    const vector = isNormal(array) ? NORMAL : role === 'uv' && components === 2 ? UV : undefined;
    columns.push({
      name: unusedName(vector ?? (isColor ? COLOR : name || 'values'), columns),
      type: vector ? 'float32' : type,
      components,
      bytes: bytesOf(vector ? new Float32Array(values) : values),
    });
  }
  return columns;
}

function curvesOf(job: Job, { points, cells, pointArrays, cellArrays }: Dataset): Promise<LayerData> {
  if (cells.reduce((sum, list) => sum + list.points.length, 0) > 4 * MAX_NODES)
    throw new InputError(`the file has more than ${grouped(MAX_NODES)} points`);
  const byName = (arrays: VtkArray[]): NamedValues =>
    new Map(arrays.filter(({ components }) => components === 1).map(({ name, values }) => [name, values]));
  const values = byName(pointArrays);
  const ofCells = radiiAmong(byName(cellArrays));
  const radii = new Float64Array(points.length / 3);
  const lines: number[][] = [];
  let cell = 0;
  forEachCell(cells, (type, all, start, end) => {
    const line = [...all.subarray(start, end)];
    // A radius that is given by cell goes to the cell's points, and the largest where cells meet.
    for (const point of ofCells ? line : []) radii[point] = Math.max(radii[point], ofCells?.[cell] ?? 0);
    if (type >= CELL.line) lines.push(line);
    else for (const point of line) lines.push([point]);
    cell++;
  });
  if (!radiiAmong(values)) {
    if (!ofCells) job.warn('the file has no array of radii, so they are all 0');
    values.set('radius', radii);
  }
  return storeLines(job.store, { points, lines, values });
}
