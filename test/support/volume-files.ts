// Whole volumes to and from NIfTI and NRRD files, by the formats' specifications and none of the project's code.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { nifti } from './volumes.ts';
import { file } from './workspace.ts';

const TYPES = [
  [Uint8Array, 2, 'unsigned char'],
  [Int16Array, 4, 'short'],
  [Int32Array, 8, 'int'],
  [Float32Array, 16, 'float'],
  [Float64Array, 64, 'double'],
  [Uint16Array, 512, 'unsigned short'],
] as const;

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0];

export function volumeOf(Type, [di, dj, dk]: number[], valueAt: (i: number, j: number, k: number) => number) {
  return Type.from({ length: di * dj * dk }, (_, at) =>
    valueAt(at % di, Math.floor(at / di) % dj, Math.floor(at / (di * dj))),
  );
}

/** `affine` has three rows of four, in RAS. */
export function niftiFile(name: string, sizes: number[], values, affine = IDENTITY, patches = []) {
  const [, code] = TYPES.find(([Type]) => values instanceof Type);
  const header = [
    [70, 'Int16', code, 8 * values.BYTES_PER_ELEMENT],
    [123, 'Uint8', 2],
    [254, 'Int16', 1],
    [280, 'Float32', ...affine],
  ];
  return file(name, nifti(sizes, new Uint8Array(values.buffer), [...header, ...patches]));
}

/** A NIfTI-1 or NRRD file's sizes, its affine in RAS, and its stored values. */
export function parseVolume(path: string) {
  const bytes = path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path);
  if (path.endsWith('.nrrd')) return parseNrrd(bytes);
  const floats = (at, count) => Array.from({ length: count }, (_, index) => bytes.readFloatLE(at + 4 * index));
  const [Type] = TYPES.find(([, code]) => code === bytes.readInt16LE(70));
  return {
    sizes: Array.from({ length: bytes.readInt16LE(40) }, (_, axis) => bytes.readInt16LE(42 + 2 * axis)),
    affine: floats(280, 12),
    values: new Type(Uint8Array.from(bytes.subarray(bytes.readFloatLE(108))).buffer),
    header: { bytes, scaling: floats(112, 2) },
  };
}

function parseNrrd(bytes: Buffer) {
  const end = bytes.indexOf('\n\n');
  const lines = bytes.subarray(0, end).toString().split('\n');
  const header = Object.fromEntries(lines.map((line) => /^(.*?):[= ](.*)$/.exec(line)?.slice(1) ?? []));
  const columns = `${header['space directions']} ${header['space origin']}`
    .match(/\(.*?\)/g)
    .map((vector) => vector.slice(1, -1).split(',').map(Number));
  const signs = [header.space.includes('left') ? -1 : 1, header.space.includes('posterior') ? -1 : 1, 1];
  const [Type] = TYPES.find(([, , name]) => name === header.type);
  return {
    sizes: header.sizes.split(' ').map(Number),
    affine: signs.flatMap((sign, row) => columns.map((column) => sign * column[row])),
    values: new Type(Uint8Array.from(gunzipSync(bytes.subarray(end + 2))).buffer),
    header,
  };
}

/** The greatest difference between two lists of numbers. NaN matches only NaN. */
export function gapBetween(one: ArrayLike<number>, other: ArrayLike<number>) {
  if (one.length !== other.length) return Infinity;
  let gap = 0;
  for (let at = 0; at < one.length; at++)
    if (!Object.is(one[at], other[at])) gap = Math.max(gap, Math.abs(one[at] - other[at]));
  return gap;
}
