// Tiny files that claim billions of elements, and archives that expand without bound.
import { gzipSync } from 'node:zlib';
import { MEGABYTE } from '../../compute/core/scalars.ts';
import { unzipped, zipped } from './containers.ts';
import type { Files } from './memory.ts';

/** Changes a parser's valid file of the given ending. */
export type Claim = [ending: string, change: (bytes: Buffer) => Uint8Array | Promise<Uint8Array>];

const text =
  (pattern: RegExp, claim = '$<start>4000000000') =>
  (bytes: Buffer): Buffer =>
    Buffer.from(bytes.toString('latin1').replace(pattern, claim), 'latin1');

const wordsAt =
  (places: number[], claim = 4e9) =>
  (bytes: Buffer): Buffer => {
    for (const at of places) bytes.writeUInt32LE(claim, at);
    return bytes;
  };

const lasCount = (bytes: Buffer): Buffer => wordsAt([bytes[25] < 4 ? 107 : 247])(bytes);

/** A little-endian TIFF's first image, with this width and height. */
const tiffSides =
  (claim: number) =>
  (bytes: Buffer): Buffer => {
    if (bytes.toString('latin1', 0, 3) !== 'II*') return bytes;
    const first = bytes.readUInt32LE(4) + 2;
    for (const at of [first, first + 12]) {
      bytes.writeUInt16LE(4, at + 2);
      bytes.writeUInt32LE(claim, at + 8);
    }
    return bytes;
  };

const inZip =
  (ending: string, change: (bytes: Buffer) => Uint8Array) =>
  async (bytes: Buffer): Promise<Uint8Array> => {
    const parts = Object.entries(await unzipped(bytes));
    const changed = parts.map(([name, part]) => [name, name.endsWith(ending) ? change(Buffer.from(part)) : part]);
    return zipped(Object.fromEntries(changed) as Files);
  };

/** Gzip members may follow one another, so this is `start` and then 16 GB of zeros. */
export function endlessGzip(start: Uint8Array): Buffer {
  const member = gzipSync(Buffer.alloc(16 * MEGABYTE));
  return Buffer.concat([gzipSync(start), ...new Array(1024).fill(member)]);
}

const padded =
  (megabytes: number) =>
  (bytes: Buffer): Buffer =>
    Buffer.concat([bytes, Buffer.alloc(megabytes * MEGABYTE, ' ')]);

/** By the parser's name. Empty where a format states no count. */
export const CLAIMS: Record<string, Claim[]> = {
  PLY: [
    ['.ply', text(/(?<start>element vertex )\d+/)],
    ['.ply', text(/(?<start>element vertex )\d+/, '$<start>70000000')],
    ['.ply', text(/(?<start>element face )\d+/)],
    ['.ply', text(/(?<start>element face )\d+/, '$<start>70000000')],
  ],
  STL: [['.stl', (bytes) => (bytes.includes(0) ? wordsAt([80])(bytes) : bytes)]],
  OBJ: [['.obj', text(/(?<start>^f )\d+/m)]],
  GLB: [['.glb', wordsAt([12])]],
  glTF: [
    ['.gltf', text(/(?<start>"count": ?)\d+/g)],
    ['.gltf', text(/(?<start>"byteLength": ?)\d+/g)],
  ],
  '3MF': [
    ['.3mf', inZip('.model', text(/(?<start>v1=")\d+/))],
    ['.3mf', inZip('.model', padded(100))],
  ],
  OFF: [
    ['.off', text(/^(?<start>)\d+/m)],
    ['.off', text(/^(?<start>\d+ )\d+/m, '$<start>70000000')],
  ],
  COLMAP: ['cameras', 'images', 'points3D', 'rigs', 'frames'].map((name) => [`${name}.bin`, wordsAt([0])]),
  OpenSfM: [['.json', text(/(?<start>"width":)\d+/)]],
  Pix4D: [['.txt', text(/(?<start>JPG )\d+/)]],
  'Metashape XML': [['.xml', text(/(?<start>width=")\d+/)]],
  DICOM: [['.dcm', text(/(?<start>\(\0.\0US..)\cH\0/gs, '$<start>\0\x10')]],
  GeoTIFF: [
    ['.tif', tiffSides(4e9)],
    ['.tif', tiffSides(900_000)],
  ],
  binvox: [
    ['.binvox', text(/(?<start>dim )\d+/)],
    ['.binvox', text(/dim .*/, 'dim 4096 4096 4096')],
  ],
  NRRD: [
    ['.nrrd', text(/(?<start>sizes: )\d+/)],
    ['.nrrd', text(/sizes: .*/, 'sizes: 4096 4096 4096')],
  ],
  NIfTI: [['.nii', wordsAt([42, 44], 0x10001000)]],
  SWC: [],
  VTK: [
    ['.vtk', text(/(?<start>POINTS )\d+/)],
    ['.vtk', text(/(?<start>LINES \d+ )\d+/)],
  ],
  VTP: [
    ['.vtp', text(/(?<start>NumberOfPoints=")\d+/)],
    ['.vtp', text(/(?<start>NumberOf(Polys|Verts)=")\d+/g)],
  ],
  MetaImage: [['.mha', text(/DimSize = .*/, 'DimSize = 4096 4096 4096')]],
  'Slicer markups': [],
  FCSV: [],
  'curve JSON': [],
  LAS: [['.las', lasCount]],
  COPC: [['.laz', lasCount]],
  LAZ: [['.laz', lasCount]],
  E57: [['.e57', wordsAt([32])]],
  PTX: [['.ptx', text(/^(?<start>)\d+/)]],
  PCD: [['.pcd', text(/(?<start>WIDTH |POINTS )\d+/g)]],
  XYZ: [['.gz', () => endlessGzip(Buffer.from('1 2 3\n'))]],
  CSV: [],
  PTS: [['.pts', text(/^(?<start>)\d+/)]],
  MTL: [],
  project: [
    ['.mwproj', inZip('.json', text(/(?<start>"bytes":|"pointCount":|"vertexCount":)\d+/g))],
    ['.mwproj', inZip('.json', padded(20))],
  ],
  recipe: [],
  'datum grid': [['.gsb', wordsAt([40], 2e9)]],
  geoid: [['.gtx', wordsAt([32, 36], 0x7f7f7f7f)]],
  prj: [],
  poses: [],
  'WebP in TIFF': [['.tif', wordsAt([18, 30], 65_535)]],
  'photo header': [['.png', wordsAt([16, 20], 0x7f7f7f7f)]],
};
