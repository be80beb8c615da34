import type { Format } from '../format.ts';

const GLTF = { up: 'y', units: 'm', expects: { units: 'm', up: 'y' } } as const;

export const CAMERA_PATH_FORMATS: Format[] = [
  {
    name: 'GLB animation',
    extension: 'glb',
    ...GLTF,
    writers: { cameras: async () => (await import('../camera-paths/write-animation.ts')).writeGlbAnimation },
  },
  {
    name: 'glTF animation',
    extension: 'gltf',
    ...GLTF,
    writers: { cameras: async () => (await import('../camera-paths/write-animation.ts')).writeGltfAnimation },
  },
  {
    name: 'CSV',
    extension: 'csv',
    up: 'z',
    writers: { cameras: async () => (await import('../camera-paths/write-poses.ts')).writePoses },
  },
];
