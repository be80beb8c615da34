import type { Format } from '../format.ts';

export const PNG_SLICES: Format = {
  name: 'PNG slices',
  extension: 'png',
  up: 'z',
  writers: { voxels: async () => (await import('./write-slices.ts')).writeSlices },
};
