import type { Format } from '../format.ts';
import { GLTF_FRAME } from '../gltf/descriptor.ts';

export const GLB_ANIMATION: Format = {
  name: 'GLB animation',
  extension: 'glb',
  ...GLTF_FRAME,
  writers: { cameras: async () => (await import('./write-animation.ts')).writeGlbAnimation },
};

export const GLTF_ANIMATION: Format = {
  name: 'glTF animation',
  extension: 'gltf',
  ...GLTF_FRAME,
  writers: { cameras: async () => (await import('./write-animation.ts')).writeGltfAnimation },
};

export const POSE_CSV: Format = {
  name: 'CSV',
  extension: 'csv',
  up: 'z',
  writers: { cameras: async () => (await import('./write-poses.ts')).writePoses },
};
