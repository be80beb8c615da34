// PolyData in VTK's XML: arrays as text, as base64 or appended as bytes, each perhaps deflated in blocks.
import { fromBase64 } from '@exodus/bytes/base64.js';
import { isomorphicDecode } from '@exodus/bytes/encoding-lite.js';
import { unzlibSync } from 'fflate';
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { bytesOf, dataViewOf, MEGABYTE, newNumbers, SCALAR_BYTES, type ScalarType } from '../../core/scalars.ts';
import { quoted } from '../../core/wording.ts';
import { cutShort, hasSignature, joinBytes } from '../io/files.ts';
import { checkExpansion } from '../io/unwrap.ts';
import { decodeText } from '../text/decode-text.ts';
import { childOf, childrenOf, type Element, parseXml } from '../xml/xml.ts';
import { CELL, checkCells, type Dataset, type VtkArray, type VtkCells, type VtkPiece } from './dataset.ts';
import { TextNumbers } from './text-numbers.ts';
import { heldTypeOf, numbersOfBytes } from './vtk-scanner.ts';

const [SPACE, OPEN, CLOSE, UNDERSCORE] = [0x20, 0x3c, 0x3e, 0x5f];
const MAX_TAG_BYTES = 8 * MEGABYTE;
/** A string can be little longer. */
const MAX_BASE64_BYTES = 500 * MEGABYTE;
const MAX_DEFLATE_RATIO = 1032;
const CELL_ELEMENTS = { Verts: CELL.polyVertex, Lines: CELL.polyLine, Polys: CELL.polygon, Strips: CELL.strip };
const ROLES = { Scalars: 'scalars', Normals: 'normal', TCoords: 'uv' } as const;

/** The arrays are too large for an XML parser, and appended ones are not text. In `xml` each is its place in `texts`. */
function splitXml(bytes: Uint8Array): { xml: string; texts: Uint8Array[]; appended?: Uint8Array } {
  const texts: Uint8Array[] = [];
  let xml = '';
  for (let at = bytes.indexOf(OPEN); at >= 0; ) {
    const end = bytes.indexOf(CLOSE, at) + 1;
    if (end === 0) break;
    if (xml.length + end - at > MAX_TAG_BYTES)
      throw new InputError(`the XML has over ${MAX_TAG_BYTES / MEGABYTE} MB of tags, which is the limit`);
    xml += decodeText(bytes.subarray(at, end));
    if (hasSignature(bytes, '</VTKFile', at)) return { xml, texts };
    if (hasSignature(bytes, '<AppendedData', at)) {
      const appended = bytes.subarray(bytes.indexOf(UNDERSCORE, end) + 1 || bytes.length);
      return { xml: `${xml}</AppendedData></VTKFile>`, texts, appended };
    }
    at = bytes.indexOf(OPEN, end);
    const text = bytes.subarray(end, Math.max(end, at));
    if (text.some((byte) => byte > SPACE)) xml += `${texts.push(text) - 1} `;
  }
  throw cutShort('its <VTKFile> is not closed');
}

/** An array's header and its data may each be padded. */
function decodeBase64(text: Uint8Array): Uint8Array {
  if (text.length > MAX_BASE64_BYTES)
    throw new InputError(`an array is over ${MAX_BASE64_BYTES / MEGABYTE} MB of base64; save it as raw appended data`);
  const runs = isomorphicDecode(text)
    .replace(/\s+/g, '')
    .match(/[^=]+=*/g);
  try {
    return joinBytes(runs?.map((run) => fromBase64(run)) ?? []);
  } catch {
    throw new InputError('an array is not valid base64');
  }
}

function countIn({ name, attributes }: Element, attribute: string, usual = 0): number {
  const count = Number(attributes[attribute] ?? usual);
  if (!Number.isSafeInteger(count) || count < 0) throw new InputError(`the ${attribute} of a <${name}> is damaged`);
  return count;
}

class ArrayReader {
  readonly root: Element;
  private readonly texts: Uint8Array[];
  private readonly appended: Uint8Array;
  /** Where each appended array starts, in order. */
  private readonly offsets: number[];
  private readonly isBigEndian: boolean;
  private expandedBytes = 0;

  constructor(private readonly file: Uint8Array) {
    const { xml, texts, appended = new Uint8Array() } = splitXml(file);
    const root = childOf(parseXml(xml), 'VTKFile');
    if (!root) throw new InputError('the file has no <VTKFile>');
    [this.root, this.texts, this.appended] = [root, texts, appended];
    this.offsets = [...xml.matchAll(/\boffset\s*=\s*["']\s*(\d+)/g)].map(([, at]) => Number(at)).sort((a, b) => a - b);
    this.isBigEndian = root.attributes.byte_order === 'BigEndian';
  }

  /** Undefined for strings and bits. */
  numbers(element: Element, tuples: number): VtkArray | undefined {
    const { type: typeName = '', Name: name = '', format } = element.attributes;
    if (!/^(U?Int(8|16|32|64)|Float(32|64))$/.test(typeName)) return undefined;
    const stored = typeName.toLowerCase() as ScalarType;
    const components = countIn(element, 'NumberOfComponents', 1);
    const [type, count] = [heldTypeOf(stored), tuples * components];
    if (count === 0) return { name, type, components, values: newNumbers(type, 0) };
    const [source, size] = format === 'ascii' ? [this.textOf(element), 1] : [this.bytes(element), SCALAR_BYTES[stored]];
    if (source.length < count * size) throw cutShort(`the array ${quoted(name)} has too few values`);
    if (format !== 'ascii')
      return { name, type, components, values: numbersOfBytes(source, stored, count, this.isBigEndian) };
    const values = newNumbers(type, count);
    new TextNumbers(source).fill(values, 0);
    return { name, type, components, values };
  }

  string(element: Element): string {
    if (element.attributes.format !== 'ascii') return decodeText(this.bytes(element).subarray(0, 256));
    const codes = decodeText(this.textOf(element).subarray(0, 2048)).match(/\d+/g) ?? [];
    return decodeText(Uint8Array.from(codes, Number));
  }

  private textOf({ text }: Element): Uint8Array {
    return this.texts[Number.parseInt(text, 10)] ?? new Uint8Array();
  }

  private bytes(element: Element): Uint8Array {
    if (element.attributes.format !== 'appended') return this.unpack(decodeBase64(this.textOf(element)));
    const start = countIn(element, 'offset');
    if (childOf(this.root, 'AppendedData')?.attributes.encoding === 'raw')
      return this.unpack(this.appended.subarray(start));
    const end = this.offsets.find((offset) => offset > start) ?? this.appended.indexOf(OPEN, start);
    return this.unpack(decodeBase64(this.appended.subarray(start, end)));
  }

  /** The header gives the size, or else the count of blocks, their size, the last one's, and each one's when deflated. */
  private unpack(packed: Uint8Array): Uint8Array {
    const { compressor, header_type: headerType } = this.root.attributes;
    const width = headerType === 'UInt64' ? 8 : 4;
    const part = (start: number, length: number): Uint8Array => {
      if (start + length > packed.length) throw cutShort('it ends inside an array');
      return packed.subarray(start, start + length);
    };
    const word = (index: number): number => {
      const view = dataViewOf(part(index * width, width));
      return width === 8 ? Number(view.getBigUint64(0, !this.isBigEndian)) : view.getUint32(0, !this.isBigEndian);
    };
    const count = (size: number): number => {
      this.expandedBytes += size;
      checkExpansion('the compressed data', this.expandedBytes, this.file.length);
      return size;
    };
    if (!compressor) return part(width, count(word(0)));
    if (compressor !== 'vtkZLibDataCompressor')
      throw new InputError(`the compressor ${quoted(compressor)} is not read; save the file with zlib or with none`);
    const [blocks, blockSize] = [word(0), word(1)];
    const size = blocks && (blocks - 1) * blockSize + (word(2) || blockSize);
    if (size > MAX_DEFLATE_RATIO * packed.length) throw cutShort('it ends inside an array');
    const plain = new Uint8Array(count(size));
    for (let block = 0, at = (3 + blocks) * width; block < blocks; at += word(3 + block++)) {
      const [deflated, out] = [part(at, word(3 + block)), plain.subarray(block * blockSize, (block + 1) * blockSize)];
      try {
        if (unzlibSync(deflated, { out }).length < out.length) throw new RangeError();
      } catch {
        throw new InputError('the compressed data is damaged');
      }
    }
    return plain;
  }
}

function readPiece(reader: ArrayReader, piece: Element): VtkPiece {
  const required = (parent: string, name: string | undefined, tuples: number): VtkArray['values'] => {
    const element = childOf(piece, parent)?.children.find(({ attributes }) => !name || attributes.Name === name);
    const array = element && reader.numbers(element, tuples);
    if (array?.components === (name ? 1 : 3)) return array.values;
    if (tuples > 0) throw new InputError(`<${parent}> lacks its ${name ?? 'coordinates'}`);
    return new Float32Array();
  };
  const arraysIn = (parent: string, tuples: number): VtkArray[] => {
    const holder = childOf(piece, parent);
    return childrenOf(holder, 'DataArray').flatMap((element) => {
      const array = reader.numbers(element, tuples);
      const role = Object.entries(ROLES).find(([key]) => holder?.attributes[key] === array?.name)?.[1];
      return array ? { ...array, role } : [];
    });
  };
  const pointCount = countIn(piece, 'NumberOfPoints');
  const cells = Object.entries(CELL_ELEMENTS).map(([name, types]): VtkCells => {
    const ends = required(name, 'offsets', countIn(piece, `NumberOf${name}`));
    const size = ends.at(-1) ?? 0;
    if (!Number.isSafeInteger(size) || size < 0) throw new InputError("the cells' sizes do not add up");
    return { types, ends, points: required(name, 'connectivity', size) };
  });
  const cellCount = cells.reduce((sum, { ends }) => sum + ends.length, 0);
  return {
    points: required('Points', undefined, pointCount),
    cells,
    pointArrays: arraysIn('PointData', pointCount),
    cellArrays: arraysIn('CellData', cellCount),
  };
}

/** An array is kept if every piece has it. */
function joinPieces(pieces: VtkPiece[]): VtkPiece {
  if (pieces.length === 1) return pieces[0];
  const joined = (list: 'pointArrays' | 'cellArrays'): VtkArray[] =>
    pieces[0][list].flatMap((first, index) => {
      const parts = pieces.map((piece) => piece[list][index]);
      if (parts.some((part) => (['name', 'type', 'components'] as const).some((key) => part?.[key] !== first[key])))
        return [];
      const bytes = joinBytes(parts.map(({ values }) => bytesOf(values)));
      return { ...first, values: numbersOfBytes(bytes, first.type, bytes.length / SCALAR_BYTES[first.type], false) };
    });
  const points = new Float64Array(pieces.reduce((sum, piece) => sum + piece.points.length, 0));
  const cells: VtkCells[] = [];
  let first = 0;
  for (const piece of pieces) {
    points.set(piece.points, 3 * first);
    for (const list of piece.cells) {
      checkCells(list, piece.points.length / 3);
      cells.push({ ...list, points: new Uint32Array(list.points).map((point) => first + point) });
    }
    first += piece.points.length / 3;
  }
  return { points, cells, pointArrays: joined('pointArrays'), cellArrays: joined('cellArrays') };
}

export async function parseVtp(job: Job, bytes: Uint8Array): Promise<Dataset> {
  const reader = new ArrayReader(bytes);
  const polyData = childOf(reader.root, 'PolyData');
  const elements = childrenOf(polyData, 'Piece');
  if (elements.length === 0)
    throw new InputError(`the file holds ${quoted(reader.root.attributes.type ?? '')} and no piece of PolyData`);
  const pieces: VtkPiece[] = [];
  for (const [index, element] of elements.entries()) {
    await job.advance('Reading', index / elements.length);
    pieces.push(readPiece(reader, element));
  }
  const strings = childOf(polyData, 'FieldData')?.children.filter(({ attributes }) => attributes.type === 'String');
  const note = strings?.map((element) => `${element.attributes.Name}=${reader.string(element)}`).join() ?? '';
  return { note, ...joinPieces(pieces) };
}
