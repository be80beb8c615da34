import { isomorphicDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../../core/errors.ts';
import { isNumberType, SCALAR_BYTES, type ScalarType } from '../../core/scalars.ts';
import { quoted } from '../../core/wording.ts';
import { COLOR, NORMAL, unusedName } from '../../geometry/attribute.ts';
import { packFields, type RecordField, type RecordLayout } from '../../geometry/records.ts';
import { type ByteSource, cutShort, readRange } from '../io/files.ts';
import { decodeText } from '../text/decode-text.ts';

const MAX_HEADER_BYTES = 65_536;
const MAX_POINT_BYTES = 65_536;
const ENCODINGS = ['ascii', 'binary', 'binary_compressed'] as const;
const TYPE_NAMES: Record<string, string> = { I: 'int', U: 'uint', F: 'float' };
export const PADDING = '_';

export interface PcdHeader {
  encoding: (typeof ENCODINGS)[number];
  count: number;
  /** In the file's order, each at its place in a record. */
  fields: RecordField[];
  stride: number;
  bodyOffset: number;
  lineCount: number;
}

export async function readPcdHeader(source: ByteSource): Promise<PcdHeader> {
  const bytes = await readRange(source, 0, MAX_HEADER_BYTES);
  // One character for each byte, so that offsets in the text are offsets in the file.
  const text = isomorphicDecode(bytes);
  if (!/^[ \t]*(FIELDS|COLUMNS)\s/im.test(text)) throw new InputError('not a PCD file: it has no "FIELDS" line');
  const end = (text.includes('\n') ? /^[ \t]*DATA[ \t]+(\S*)[ \t]*(\r*\n|\r|$)/im : /^DATA[ \t]+(\S*).*\r?/im).exec(
    text,
  );
  if (!end) throw cutShort('its header has no "DATA" line');
  const encoding = ENCODINGS.find((name) => name === end[1].toLowerCase());
  if (!encoding) throw new InputError(`${quoted(end[1])} is not a PCD encoding`);

  const lines = decodeText(bytes.subarray(0, end.index)).split(/\r*\n|\r/);
  const rows = lines.map((line) => line.trim().split(/\s+/));
  const entry = (keyword: string): string[] | undefined =>
    rows.find(([first]) => first.toUpperCase() === keyword)?.slice(1);
  const names = entry('FIELDS') ?? entry('COLUMNS') ?? [];
  const [sizes, types, counts] = ['SIZE', 'TYPE', 'COUNT'].map((keyword) => {
    const values = entry(keyword);
    if (values && values.length !== names.length) {
      throw new InputError(`the PCD header has ${names.length} fields, but ${values.length} values of ${keyword}`);
    }
    return values ?? [];
  });
  let pointBytes = 0;
  const formats = names.map((name, index) => {
    const type = `${TYPE_NAMES[(types[index] ?? 'F').toUpperCase()]}${8 * Number(sizes[index] ?? 4)}` as ScalarType;
    const components = Number(counts[index] ?? 1);
    pointBytes += components * SCALAR_BYTES[type];
    if (!(type in SCALAR_BYTES) || !Number.isInteger(components) || components < 0 || pointBytes > MAX_POINT_BYTES) {
      throw new InputError(`the PCD field ${quoted(name)} has no usable type, size and count`);
    }
    // Text often has more digits than the type that it declares, as with survey coordinates under "F 4".
    return { name, type: encoding === 'ascii' && /^[xyz]$/i.test(name) ? 'float64' : type, components };
  });
  const count = Number(entry('POINTS')?.[0] ?? Number(entry('WIDTH')?.[0]) * Number(entry('HEIGHT')?.[0] ?? 1));
  if (!Number.isInteger(count) || count < 0) throw new InputError('the PCD header has no count of points');
  // Compression leaves the padding out.
  const kept = formats.filter(({ name }) => name !== PADDING || encoding !== 'binary_compressed');
  const { fields, end: stride } = packFields(kept);
  return { encoding, count, fields, stride, bodyOffset: end.index + end[0].length, lineCount: lines.length };
}

/** Blue, green, red and perhaps alpha, in the bytes of one 32-bit value. */
export function isPackedColor({ name, type, components }: RecordField): boolean {
  return /^rgba?$/i.test(name) && SCALAR_BYTES[type] === 4 && components === 1;
}

export function layoutOfPcd({ fields: all, stride }: PcdHeader): RecordLayout {
  let loose = all.filter(({ name, components }) => name !== PADDING && components > 0);
  const group = (name: string, members: string[]): RecordField | undefined => {
    const found = members.flatMap((member) => loose.find((field) => field.name.toLowerCase() === member) ?? []);
    if (found.length < 3 || found.some(({ type, components }) => type !== found[0].type || components > 1))
      return undefined;
    loose = loose.filter((field) => !found.includes(field));
    return { name, type: found[0].type, components: 3, offsets: found.map(({ offsets }) => offsets[0]) };
  };
  const position = group('position', ['x', 'y', 'z']);
  if (!position || !isNumberType(position.type))
    throw new InputError('the PCD file has no x, y and z fields of one type');
  const normal = group(NORMAL, ['normal_x', 'normal_y', 'normal_z']);
  const fields = [group(COLOR, ['r', 'g', 'b']) ?? group(COLOR, ['red', 'green', 'blue']), normal].filter(
    (field) => field !== undefined,
  );
  for (const field of loose) {
    const [at] = field.offsets;
    if (!isPackedColor(field)) {
      fields.push({ ...field, name: unusedName(field.name, fields) });
      continue;
    }
    fields.push({ name: unusedName(COLOR, fields), type: 'uint8', components: 3, offsets: [at + 2, at + 1, at] });
    if (/a$/i.test(field.name))
      fields.push({ name: unusedName('alpha', fields), type: 'uint8', components: 1, offsets: [at + 3] });
  }
  return { stride, coordinates: { ...position, type: position.type }, fields };
}
