import type { Format } from '../format.ts';

export const MAGICAVOXEL: Format = {
  name: 'MagicaVoxel',
  extension: 'vox',
  up: 'z',
  writers: { voxels: async () => (await import('./write-vox.ts')).writeVox },
};
