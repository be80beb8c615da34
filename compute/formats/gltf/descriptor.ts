import type { Format } from '../format.ts';
import { hasSignature } from '../io/files.ts';
import { startsWith } from '../signatures.ts';

export const GLTF_FRAME = { up: 'y', units: 'm', expects: { units: 'm', up: 'y' } } as const;

export const GLB: Format = {
  name: 'GLB',
  extension: 'glb',
  ...GLTF_FRAME,
  mediaType: 'model/gltf-binary',

  canCompress: true,
  recognises: (head) => hasSignature(head, 'glTF'),
  reader: async () => (await import('./read-gltf.ts')).readGltf,
  writers: { mesh: async () => (await import('./write-gltf.ts')).writeGlb },
};

export const GLTF: Format = {
  name: 'glTF',
  extension: 'gltf',
  ...GLTF_FRAME,
  mediaType: 'model/gltf+json',

  canCompress: true,
  recognises: (head) => startsWith(head, /^\s*\{.*"(asset|accessors)"\s*:/s),
  reader: async () => (await import('./read-gltf.ts')).readGltf,
  writers: { mesh: async () => (await import('./write-gltf.ts')).writeGltf },
};
