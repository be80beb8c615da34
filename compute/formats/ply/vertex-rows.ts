import type { Job } from '../../core/job.ts';
import { dataViewOf, isNumberType, type NumberType, readScalar } from '../../core/scalars.ts';
import { type Attribute, COLOR, fullBrightness, isDeepColor } from '../../geometry/attribute.ts';
import { packFields, type RecordField, type Records } from '../../geometry/records.ts';
import { shortDecimal } from '../text/write-text.ts';
import { PLY_TYPE_NAMES } from './header.ts';
import { propertyNames } from './vertex-layout.ts';

export type PlyField = RecordField & { type: NumberType };

interface RowPlan {
  stride: number;
  position: PlyField;
  fields: PlyField[];
}

export function planRows(job: Job, coordinateType: NumberType, attributes: Attribute[], colorBits = 8): RowPlan {
  const formats = attributes.map((attribute) => ({
    name: attribute.name,
    components: attribute.components,
    ...(colorBits === 8 && isDeepColor(attribute) ? eightBitFormat(attribute) : { type: plyType(job, attribute) }),
  }));
  const { fields, end } = packFields([{ name: 'position', type: coordinateType, components: 3 }, ...formats]);
  return { stride: end, position: fields[0], fields: fields.slice(1) };
}

function eightBitFormat(color: Attribute): Pick<PlyField, 'type' | 'scaling'> {
  const full = fullBrightness(color);
  // The high byte, which undoes both ways of widening 8 bits: times 256 and times 257.
  const [scale, offset] = full === 65_535 ? [256, 127.5] : [full / 255, 0];
  const each = (value: number): number[] => new Array(color.components).fill(value);
  return { type: 'uint8', scaling: { scale: each(scale), offset: each(offset) } };
}

function plyType(job: Job, attribute: Attribute): NumberType {
  const { name, type, scaling, range } = attribute;
  if (name === COLOR && type === 'uint16' && fullBrightness(attribute) === 255) return 'uint8';
  if (isNumberType(type)) return scaling ? 'float64' : type;
  if (Math.max(-range[0], range[1]) > Number.MAX_SAFE_INTEGER)
    job.warn(`PLY has no 64-bit integers, so ${name} is rounded`);
  return 'float64';
}

export function headerText(
  { position, fields }: RowPlan,
  isText: boolean | undefined,
  vertices: number,
  { comments = [], faceLines = [] }: { comments?: string[]; faceLines?: string[] } = {},
): string {
  const property = ({ type }: PlyField, name: string): string => `property ${PLY_TYPE_NAMES[type]} ${name}`;
  return [
    'ply',
    `format ${isText ? 'ascii' : 'binary_little_endian'} 1.0`,
    ...['Meshwright', ...comments].map((comment) => `comment ${comment}`),
    `element vertex ${vertices}`,
    ...['x', 'y', 'z'].map((axis) => property(position, axis)),
    ...fields.flatMap((field) => propertyNames(field).map((name) => property(field, name))),
    ...faceLines,
    'end_header\n',
  ].join('\n');
}

/** A line for each record: what `prefix` gives, then the fields. */
export function rowsText(
  { bytes, count }: Records,
  stride: number,
  fields: PlyField[],
  prefix?: (row: number) => string,
): string {
  const view = dataViewOf(bytes);
  let text = '';
  for (let row = 0; row < count; row++) {
    const words = prefix ? [prefix(row)] : [];
    for (const { type, offsets } of fields) {
      for (const offset of offsets) {
        const value = readScalar(view, row * stride + offset, type);
        words.push(type === 'float32' ? shortDecimal(value) : String(value));
      }
    }
    text += `${words.join(' ')}\n`;
  }
  return text;
}
