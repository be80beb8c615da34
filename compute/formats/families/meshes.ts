import type { Format } from '../format.ts';
import { hasSignature } from '../io/files.ts';
import { isBinaryStl, isGltfText, isObj, isPly, isTextStl } from '../signatures.ts';

export const MESH_FORMATS: Format[] = [
  {
    name: 'PLY',
    extension: 'ply',
    up: 'y',
    recognises: isPly,
    reader: async () => (await import('../ply/read-ply.ts')).readPly,
    writers: {
      mesh: async () => (await import('../ply/write-mesh.ts')).writePlyMesh,
      cloud: async () => (await import('../ply/write-cloud.ts')).writePlyCloud,
    },
  },
  {
    name: 'STL',
    extension: 'stl',
    expects: { units: 'mm', up: 'z' },
    up: 'z',
    recognises: (head, size) => isBinaryStl(head, size) || isTextStl(head),
    reader: async () => (await import('../stl.ts')).readStl,
    writers: { mesh: async () => (await import('../stl.ts')).writeStl },
  },
  {
    name: 'OBJ',
    extension: 'obj',
    up: 'y',
    recognises: isObj,
    reader: async () => (await import('../obj/read-obj.ts')).readObj,
    writers: { mesh: async () => (await import('../obj/write-obj.ts')).writeObj },
  },
  {
    name: 'GLB',
    extension: 'glb',
    up: 'y',
    units: 'm',
    expects: { units: 'm', up: 'y' },
    canCompress: true,
    recognises: (head) => hasSignature(head, 'glTF'),
    reader: async () => (await import('../gltf/read-gltf.ts')).readGltf,
    writers: { mesh: async () => (await import('../gltf/write-gltf.ts')).writeGlb },
  },
  {
    name: 'glTF',
    extension: 'gltf',
    up: 'y',
    units: 'm',
    expects: { units: 'm', up: 'y' },
    canCompress: true,
    recognises: isGltfText,
    reader: async () => (await import('../gltf/read-gltf.ts')).readGltf,
    writers: { mesh: async () => (await import('../gltf/write-gltf.ts')).writeGltf },
  },
];
