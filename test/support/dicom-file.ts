// DICOM files as scanners write them, from the standard's own layout and with no code of the reader's.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateRawSync } from 'node:zlib';

type Vec3 = [number, number, number];
type Value = string | number | number[] | Uint8Array | Elements[];
/** By tag, as "00280010": the value's representation and the value. */
export type Elements = Record<string, [string, Value] | undefined>;

export const SYNTAX = {
  implicit: '1.2.840.10008.1.2',
  explicit: '1.2.840.10008.1.2.1',
  deflated: '1.2.840.10008.1.2.1.99',
  bigEndian: '1.2.840.10008.1.2.2',
};
export const PATIENT = { name: 'Quillfeather^Orsolya', id: 'MRN-5508172' };
const CT_IMAGE = '1.2.840.10008.5.1.4.1.1.2';
const UNDEFINED_LENGTH = 0xffffffff;

function encode(elements: Elements, syntax: string): Buffer {
  const isBig = syntax === SYNTAX.bigEndian;
  const integer = (bytes: number, value: number): Buffer => {
    const field = Buffer.alloc(bytes);
    field.writeUIntLE(value, 0, bytes);
    return isBig ? field.reverse() : field;
  };
  const tagOf = (tag: string): Buffer[] => [tag.slice(0, 4), tag.slice(4)].map((hex) => integer(2, Number(`0x${hex}`)));
  const even = (bytes: Uint8Array, pad = 0): Buffer => Buffer.concat([bytes, Buffer.alloc(bytes.length % 2, pad)]);
  const item = (bytes: Uint8Array): Buffer[] => [...tagOf('fffee000'), integer(4, even(bytes).length), even(bytes)];
  const bodyOf = (vr: string, value: Value): Buffer => {
    if (vr === 'SQ' || vr === 'fragments') {
      const items = (value as Elements[]).map((one) => (one instanceof Uint8Array ? one : encode(one, syntax)));
      return Buffer.concat([...items.flatMap(item), ...tagOf('fffee0dd'), integer(4, 0)]);
    }
    if (value instanceof Uint8Array) return isBig && vr === 'OW' ? Buffer.from(value).swap16() : even(value);
    if (vr === 'US' || vr === 'UL') return integer(vr === 'US' ? 2 : 4, value as number);
    const words = [value].flat().map((one) => (typeof one === 'number' ? Number(one.toPrecision(10)) : one));
    return even(Buffer.from(words.join('\\'), 'latin1'), vr === 'UI' ? 0 : 32);
  };
  return Buffer.concat(
    Object.keys(elements)
      .sort()
      .flatMap((tag) => {
        if (!elements[tag]) return [];
        const [vr, value] = elements[tag];
        const body = bodyOf(vr, value);
        const length = vr === 'SQ' || vr === 'fragments' ? UNDEFINED_LENGTH : body.length;
        if (syntax === SYNTAX.implicit) return [...tagOf(tag), integer(4, length), body];
        const isLong = ['OB', 'OW', 'SQ', 'fragments'].includes(vr);
        const size = isLong ? [integer(2, 0), integer(4, length)] : [integer(2, length)];
        return [...tagOf(tag), Buffer.from(vr === 'fragments' ? 'OB' : vr), ...size, body];
      }),
  );
}

export function dicomFile(elements: Elements, syntax = SYNTAX.explicit): Buffer {
  const meta = encode(
    {
      '00020001': ['OB', Uint8Array.of(0, 1)],
      '00020002': elements['00080016'],
      '00020003': elements['00080018'],
      '00020010': ['UI', syntax],
    },
    SYNTAX.explicit,
  );
  const body = encode(elements, syntax);
  return Buffer.concat([
    Buffer.alloc(128),
    Buffer.from('DICM'),
    encode({ '00020000': ['UL', meta.length] }, SYNTAX.explicit),
    meta,
    syntax === SYNTAX.deflated ? deflateRawSync(body) : body,
  ]);
}

export interface SeriesOptions {
  /** Columns and rows. */
  size: [number, number];
  /** From one column to the next, and from one row to the next, in mm. */
  pixelSize?: [number, number];
  /** The centre of each slice's first pixel, in LPS. */
  positions: Vec3[];
  /** The direction of a row, then that of a column. */
  orientation?: [Vec3, Vec3];
  /** In Hounsfield units, at a place in LPS. */
  valueAt: (x: number, y: number, z: number) => number;
  /** The slope and the intercept. */
  rescale?: (slice: number) => [number, number];
  number?: number;
  description?: string;
  syntax?: string;
  /** Gives one slice's fragments, for a compressed syntax. */
  compress?: (stored: Int16Array, columns: number, rows: number) => Uint8Array[];
  /** One enhanced file with every slice as a frame. */
  isEnhanced?: boolean;
  /** Further elements, or undefined for one to leave out. */
  extra?: (slice: number) => Elements;
}

/** `count` positions along z, which is how a table moves whatever the gantry's tilt. */
export function tablePositions([x, y, z]: Vec3, step: number, count: number): Vec3[] {
  return Array.from({ length: count }, (_, slice) => [x, y, z + slice * step]);
}

export function gantryTilt(degrees: number): [Vec3, Vec3] {
  const angle = (degrees * Math.PI) / 180;
  return [
    [1, 0, 0],
    [0, Math.cos(angle), -Math.sin(angle)],
  ];
}

/** The files of a CT series, in the order of `positions`. */
export function dicomSeries(options: SeriesOptions): Buffer[] {
  const { size, pixelSize = [1, 1], positions, orientation = gantryTilt(0), number = 2, compress } = options;
  const { rescale = () => [1, -1024], valueAt } = options;
  const [[ax, ay, az], [bx, by, bz]] = orientation.map((axis, at) => axis.map((part) => part * pixelSize[at]));
  const storedOf = (slice: number): Int16Array => {
    const [[x, y, z], [slope, intercept]] = [positions[slice], rescale(slice)];
    const stored = new Int16Array(size[0] * size[1]);
    for (let j = 0, at = 0; j < size[1]; j++) {
      for (let i = 0; i < size[0]; i++)
        stored[at++] = Math.round(
          (valueAt(x + i * ax + j * bx, y + i * ay + j * by, z + i * az + j * bz) - intercept) / slope,
        );
    }
    return stored;
  };
  const pixelsOf = (slices: number[]): Elements[string] =>
    compress
      ? ['fragments', [new Uint8Array(0), ...slices.flatMap((slice) => compress(storedOf(slice), ...size))] as never]
      : ['OW', Buffer.concat(slices.map((slice) => new Uint8Array(storedOf(slice).buffer)))];
  const measures: Elements = { '00180050': ['DS', 1], '00280030': ['DS', [pixelSize[1], pixelSize[0]]] };
  const direction: Elements = { '00200037': ['DS', orientation.flat()] };
  const place = (slice: number): Elements => ({ '00200032': ['DS', positions[slice]] });
  const scale = (slice: number): Elements => ({
    '00281052': ['DS', rescale(slice)[1]],
    '00281053': ['DS', rescale(slice)[0]],
  });
  const fileOf = (slice: number, elements: Elements): Buffer =>
    dicomFile(
      {
        '00080008': ['CS', 'ORIGINAL\\PRIMARY\\AXIAL'],
        '00080016': ['UI', options.isEnhanced ? `${CT_IMAGE}.1` : CT_IMAGE],
        '00080018': ['UI', `2.25.7.${number}.${slice + 1}`],
        '00080060': ['CS', 'CT'],
        '0008103e': ['LO', options.description ?? 'Phantom'],
        '00100010': ['PN', PATIENT.name],
        '00100020': ['LO', PATIENT.id],
        '0020000d': ['UI', '2.25.7'],
        '0020000e': ['UI', `2.25.7.${number}`],
        '00200011': ['IS', number],
        '00200013': ['IS', slice + 1],
        '00280002': ['US', 1],
        '00280004': ['CS', 'MONOCHROME2'],
        '00280010': ['US', size[1]],
        '00280011': ['US', size[0]],
        '00280100': ['US', 16],
        '00280101': ['US', 16],
        '00280102': ['US', 15],
        '00280103': ['US', 1],
        ...elements,
        ...options.extra?.(slice),
      },
      options.syntax,
    );
  const slices = [...positions.keys()];
  if (!options.isEnhanced) {
    return slices.map((slice) =>
      fileOf(slice, { ...measures, ...direction, ...place(slice), ...scale(slice), '7fe00010': pixelsOf([slice]) }),
    );
  }
  return [
    fileOf(0, {
      '00280008': ['IS', slices.length],
      '52009229': ['SQ', [{ '00209116': ['SQ', [direction]], '00289110': ['SQ', [measures]] }]],
      '52009230': [
        'SQ',
        slices.map((slice) => ({ '00209113': ['SQ', [place(slice)]], '00289145': ['SQ', [scale(slice)]] })),
      ],
      '7fe00010': pixelsOf(slices),
    }),
  ];
}

/** Lays files out as on a hospital's disc: nested, with no extensions, and named in an order that means nothing. */
export function writeDicomFolder(folder: string, files: Uint8Array[]): string {
  for (const [index, bytes] of files.entries()) {
    const name = (Math.imul(index + 1, 0x9e3779b1) >>> 0).toString(16).toUpperCase();
    const path = join(folder, 'DICOM', `ST00000${index % 2}`, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes);
  }
  return folder;
}
