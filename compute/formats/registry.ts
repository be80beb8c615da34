import type { DataOfKind, LayerKind, Units, UpAxis } from '../geometry/layer.ts';
import type { Reader, Writer } from './format.ts';
import { hasSignature } from './io/files.ts';
import { isBinaryStl, isGltfText, isObj, isPly, isTextStl } from './signatures.ts';

export interface Format {
  name: string;
  extension: string;
  /** The axis that is usually up in this format's meshes. Clouds are taken as z up. */
  up: UpAxis;
  /** For a format that lays down its units. Its up axis then holds for clouds too. */
  units?: Units;
  /** Whether its writer heeds `compress`. */
  canCompress?: boolean;
  /** Whether a file's first bytes and size show it to be this format, whatever its name. */
  recognises?: (head: Uint8Array, size: number) => boolean;
  /** Readers and writers load on first use, to keep start-up short. */
  reader?: () => Promise<Reader>;
  writers: { [Kind in LayerKind]?: () => Promise<Writer<DataOfKind<Kind>>> };
}

export const FORMATS: Format[] = [
  {
    name: 'PLY',
    extension: 'ply',
    up: 'y',
    recognises: isPly,
    reader: async () => (await import('./ply/read-ply.ts')).readPly,
    writers: {
      mesh: async () => (await import('./ply/write-mesh.ts')).writePlyMesh,
      cloud: async () => (await import('./ply/write-cloud.ts')).writePlyCloud,
    },
  },
  {
    name: 'LAS',
    extension: 'las',
    up: 'z',
    recognises: (head) => hasSignature(head, 'LASF'),
    reader: async () => (await import('./las/read-las.ts')).readLas,
    writers: { cloud: async () => (await import('./las/write-las.ts')).writeLas },
  },
  {
    name: 'binvox',
    extension: 'binvox',
    up: 'y',
    recognises: (head) => hasSignature(head, '#binvox'),
    reader: async () => (await import('./binvox/read-binvox.ts')).readBinvox,
    writers: { voxels: async () => (await import('./binvox/write-binvox.ts')).writeBinvox },
  },
  {
    name: 'STL',
    extension: 'stl',
    up: 'z',
    recognises: (head, size) => isBinaryStl(head, size) || isTextStl(head),
    reader: async () => (await import('./stl.ts')).readStl,
    writers: { mesh: async () => (await import('./stl.ts')).writeStl },
  },
  {
    name: 'OBJ',
    extension: 'obj',
    up: 'y',
    recognises: isObj,
    reader: async () => (await import('./obj/read-obj.ts')).readObj,
    writers: { mesh: async () => (await import('./obj/write-obj.ts')).writeObj },
  },
  {
    name: 'GLB',
    extension: 'glb',
    up: 'y',
    units: 'm',
    canCompress: true,
    recognises: (head) => hasSignature(head, 'glTF'),
    reader: async () => (await import('./gltf/read-gltf.ts')).readGltf,
    writers: { mesh: async () => (await import('./gltf/write-gltf.ts')).writeGlb },
  },
  {
    name: 'glTF',
    extension: 'gltf',
    up: 'y',
    units: 'm',
    canCompress: true,
    recognises: isGltfText,
    reader: async () => (await import('./gltf/read-gltf.ts')).readGltf,
    writers: { mesh: async () => (await import('./gltf/write-gltf.ts')).writeGltf },
  },
  {
    // A model is a folder of files with fixed names, so it is found by name and not by a reader here.
    name: 'COLMAP text',
    extension: 'txt',
    up: 'z',
    writers: { cameras: async () => (await import('./colmap/write-colmap.ts')).writeColmap },
  },
];

export function formatsThatWrite(kind: LayerKind): Format[] {
  return FORMATS.filter(({ writers }) => writers[kind]);
}
