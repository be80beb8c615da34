import { isomorphicDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../../core/errors.ts';
import { MEGABYTE, type NumberType, SCALAR_BYTES } from '../../core/scalars.ts';
import { quoted } from '../../core/wording.ts';
import { type ByteSource, cutShort, readRange } from '../io/files.ts';
import { SIGNATURE_BYTES } from '../signatures.ts';
import { decodeText } from '../text/decode-text.ts';
import { isPly } from './signature.ts';

const USUAL_HEADER_BYTES = 8192;
const MAX_HEADER_BYTES = MEGABYTE;
const MAX_PROPERTIES = 1024;

export const PLY_TYPE_NAMES: Record<NumberType, string> = {
  int8: 'char',
  uint8: 'uchar',
  int16: 'short',
  uint16: 'ushort',
  int32: 'int',
  uint32: 'uint',
  float32: 'float',
  float64: 'double',
};

const ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;

export interface PlyProperty {
  name: string;
  type: NumberType;
  /** The type of a list's length; absent for a single value. */
  lengthType?: NumberType;
}

export interface PlyElement {
  name: string;
  count: number;
  properties: PlyProperty[];
}

export interface PlyHeader {
  encoding: (typeof ENCODINGS)[number];
  elements: PlyElement[];
  /** As MeshLab's comments name them. */
  textureFiles: string[];
  bodyOffset: number;
  lineCount: number;
}

export async function readPlyHeader(source: ByteSource): Promise<PlyHeader> {
  const head = await readRange(source, 0, USUAL_HEADER_BYTES);
  const isInHead = /[\r\n]end_header[\r\n]/.test(decodeText(head.subarray(0, -SIGNATURE_BYTES)));
  const bytes = isInHead ? head : await readRange(source, 0, MAX_HEADER_BYTES);
  if (!isPly(bytes.subarray(0, SIGNATURE_BYTES))) throw new InputError('not a PLY file: it does not begin with "ply"');
  // One character for each byte, so that offsets in the text are offsets in the file.
  const text = isomorphicDecode(bytes);
  // After a lone CR, a binary body may itself begin with the byte of an LF.
  const usesLoneCr = /^\s*ply[ \t]*\r(?!\r?\n)/i.test(text);
  const end = (usesLoneCr ? /\r[ \t]*end_header[ \t]*(\r|$)/i : /\n[ \t]*end_header[ \t]*(\r*\n|$)/i).exec(text);
  if (!end) throw cutShort('its header has no "end_header"');

  const lines = decodeText(bytes.subarray(0, end.index)).split(usesLoneCr ? '\r' : '\n');
  const elements: PlyElement[] = [];
  const textureFiles: string[] = [];
  let encoding: PlyHeader['encoding'] | undefined;
  for (const [index, line] of lines.entries()) {
    const fail = (cause: string): never => {
      throw new InputError(`line ${index + 1}: ${cause}`);
    };
    const [keyword, ...words] = line.trim().split(/\s+/);
    switch (keyword.toLowerCase()) {
      case 'comment':
        if (words[0]?.toLowerCase() === 'texturefile') textureFiles.push(line.replace(/^\s*\S+\s+\S+/, '').trim());
        break;
      case 'format':
        encoding =
          ENCODINGS.find((name) => name === words[0]?.toLowerCase()) ??
          fail(`${quoted(line.trim())} is not a PLY format`);
        break;
      case 'element':
        if (!/^\d+$/.test(words[1] ?? '')) fail(`${quoted(line.trim())} has no count`);
        elements.push({ name: words[0].toLowerCase(), count: Number(words[1]), properties: [] });
        break;
      case 'property': {
        const { properties } = elements.at(-1) ?? fail('a property comes before any element');
        properties.push(parseProperty(words) ?? fail(`${quoted(line.trim())} is not a PLY property`));
        if (properties.length > MAX_PROPERTIES) fail(`more than ${MAX_PROPERTIES} properties, which is the limit`);
      }
    }
  }
  if (!encoding) throw new InputError('the PLY header has no "format" line');
  return { encoding, elements, textureFiles, bodyOffset: end.index + end[0].length, lineCount: lines.length + 1 };
}

function parseProperty(words: string[]): PlyProperty | undefined {
  const isList = words[0]?.toLowerCase() === 'list';
  const [lengthType, type] = isList ? [parseType(words[1]), parseType(words[2])] : [undefined, parseType(words[0])];
  const name = words.slice(isList ? 3 : 1).join(' ');
  return type && name && isList === Boolean(lengthType) ? { name, type, lengthType } : undefined;
}

function parseType(word = ''): NumberType | undefined {
  const name = word.toLowerCase();
  return (Object.keys(PLY_TYPE_NAMES) as NumberType[]).find((type) => type === name || PLY_TYPE_NAMES[type] === name);
}

export function hasLists(element: PlyElement): boolean {
  return element.properties.some(({ lengthType }) => lengthType);
}

/** The size of a binary row whose lists are all empty. */
export function leastRowBytes({ properties }: PlyElement): number {
  return properties.reduce((sum, { type, lengthType }) => sum + SCALAR_BYTES[lengthType ?? type], 0);
}
